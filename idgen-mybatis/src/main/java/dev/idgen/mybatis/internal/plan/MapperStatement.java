package dev.idgen.mybatis.internal.plan;

import dev.idgen.internal.schema.IdRequest;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.parameter.SelectKey;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import dev.idgen.mybatis.internal.sql.InsertParser;
import dev.idgen.mybatis.internal.sql.InsertedTables;
import dev.idgen.mybatis.internal.sql.LastKey;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.ibatis.executor.keygen.Jdbc3KeyGenerator;
import org.apache.ibatis.executor.keygen.KeyGenerator;
import org.apache.ibatis.executor.keygen.NoKeyGenerator;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlSource;
import org.jspecify.annotations.Nullable;

/** A mapper's statement, and what it says about keys. All sessions share it. */
public final class MapperStatement {
    public final MappedStatement mapped;
    public final @Nullable SelectKey selectKey;
    /** The properties that may be the id. */
    public final List<KeyProperty> keys;
    /** Whether its own key generator may change the parameter before the SQL is rendered. */
    public final boolean generatesBefore;
    /** Whether the application expects the database's keys in its objects. */
    public final boolean wantsKeys;
    /** Whether its text shows that it never writes a table of idgen's, nor has any bearing on one. */
    public final boolean neverServed;
    /** Whether its text shows that it inserts. */
    public final boolean inserts;

    public final StatementCopies copies;
    public final BindingPlugins bindingPlugins;
    public final Expectation expectation = new Expectation();

    /** The plan of the latest call, which the next is likely to have too. */
    volatile @Nullable InsertPlan lastPlan;

    private final boolean renamesTables;
    private final SqlSource source;
    private final TableRules rules;

    MapperStatement(MappedStatement mapped, TableRules rules) {
        KeyGenerator generator = mapped.getKeyGenerator();
        boolean ownGenerator =
                generator.getClass() != Jdbc3KeyGenerator.class && generator.getClass() != NoKeyGenerator.class;
        this.mapped = mapped;
        this.source = mapped.getSqlSource();
        this.rules = rules;
        this.selectKey = ownGenerator ? SelectKey.of(mapped) : null;
        this.generatesBefore = ownGenerator && (selectKey == null || selectKey.before());
        this.wantsKeys = generator.getClass() != NoKeyGenerator.class && !generatesBefore;
        List<KeyProperty> declared = ownGenerator ? List.of() : KeyProperty.allOf(mapped, mapped, null);
        this.keys = selectKey != null && selectKey.mayBeReplaced() ? selectKey.properties() : declared;
        this.copies = new StatementCopies(mapped, keys, selectKey);
        this.bindingPlugins = new BindingPlugins(mapped);
        this.renamesTables = MyBatisPlus.renamesTables(mapped.getConfiguration());
        SqlTemplate template = SqlTemplate.of(mapped);
        this.inserts = template != null && template.samples().stream().allMatch(InsertParser::mayInsert);
        this.neverServed = template != null && isNeverServed(template);
    }

    private boolean isNeverServed(SqlTemplate template) {
        boolean usesLastKey = template.pieces().stream().anyMatch(LastKey::mayBeIn)
                || (selectKey != null && selectKey.before() && LastKey.mayBeIn(selectKey.sql()));
        boolean changesTables = template.samples().stream()
                .anyMatch(sql -> InsertParser.isDefinition(sql) || InsertParser.mayChangeSchema(sql));

        return !usesLastKey
                && !changesTables
                && template.pieces().stream().noneMatch(piece -> InsertedTables.mayInclude(piece, this::mayBeServed));
    }

    /** Whether idgen must look at a table that it inserts into. */
    boolean mayBeServed(SqlName written) {
        return renamesTables || rules.mayServe(written.folded(), requestFor(written));
    }

    /** False once the settings have changed, or a plugin has given the statement other SQL. */
    @SuppressWarnings("ReferenceEquality") // The rules are replaced as a whole.
    public boolean standsFor(MappedStatement statement, TableRules current) {
        return statement == mapped && statement.getSqlSource() == source && current == rules;
    }

    /** How it asks for the key of a row that it inserts into the table. */
    IdRequest requestFor(SqlName table) {
        boolean asks = selectKey == null ? !keys.isEmpty() : selectKey.asksForIdOf(table);
        return asks ? IdRequest.GENERATED_KEY : IdRequest.NONE;
    }

    /** The table that the database will see in place of {@code written}, in SQL that may not be known yet. */
    public SqlName actualName(SqlName written, @Nullable String sql) {
        return renamesTables ? MyBatisPlus.renamed(mapped.getConfiguration(), written, sql) : written;
    }

    /** Of several key properties, the first that fits; else the one named "id", or the first of all. */
    public @Nullable KeyProperty likeliestKey(Predicate<KeyProperty> fits) {
        Stream<KeyProperty> guesses =
                Stream.concat(keys.stream().filter(key -> key.name().equals("id")), keys.stream());
        return Stream.concat(keys.stream().filter(fits), guesses).findFirst().orElse(null);
    }

    public Refusal refusal(String cause, String fix) {
        return new Refusal(mapped, cause, fix);
    }
}
