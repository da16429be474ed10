package dev.idgen.mybatis.internal.plan;

import static org.apache.ibatis.mapping.SqlCommandType.INSERT;

import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.SelectKey;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.ibatis.executor.keygen.Jdbc3KeyGenerator;
import org.apache.ibatis.executor.keygen.KeyGenerator;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlSource;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Executes a statement with other SQL and another key generator. An executor takes both from the statement itself, so it
 * is given a copy, whose SQL source is this object. The batch executor joins calls only if they use the same copy, so
 * the copies are shared, and each call leaves its SQL in a thread-local for the executor to pick up.
 */
public final class StatementCopies implements SqlSource {
    private final MappedStatement original;
    private final List<KeyProperty> keys;
    private final @Nullable SelectKey selectKey;
    private final Map<KeyGenerator, MappedStatement> shared = new ConcurrentHashMap<>(4);
    private volatile @Nullable MappedStatement plain;

    @SuppressWarnings("ThreadLocalUsage") // A copy must get its own call's SQL, also while another statement runs.
    private final ThreadLocal<@Nullable SqlSource[]> running = ThreadLocal.withInitial(() -> new SqlSource[1]);

    /** The executor's {@code update}. */
    public interface Updater {
        int update(MappedStatement statement, @Nullable Object parameter) throws SQLException;
    }

    StatementCopies(MappedStatement original, List<KeyProperty> keys, @Nullable SelectKey selectKey) {
        this.original = original;
        this.keys = keys;
        this.selectKey = selectKey;
    }

    /** The statement of which this is a copy, or else the statement itself. */
    public static MappedStatement originalOf(MappedStatement statement) {
        return statement.getSqlSource() instanceof StatementCopies copies ? copies.original : statement;
    }

    /** The copy that all sessions use with another generator, which must keep no state. */
    public MappedStatement shared(KeyGenerator generator) {
        MappedStatement copy = shared.get(generator);
        return copy == null ? shared.computeIfAbsent(generator, this::fresh) : copy;
    }

    /** The copy that keeps the statement's own key generator, and so differs in nothing but its SQL. */
    public MappedStatement plain() {
        MappedStatement copy = plain;
        if (copy == null) {
            synchronized (this) {
                copy = Objects.requireNonNullElseGet(plain, this::copy);
                plain = copy;
            }
        }
        return copy;
    }

    /** A copy for one call. */
    public MappedStatement fresh(KeyGenerator generator) {
        MappedStatement copy = copy();
        MetaObject fields = original.getConfiguration().newMetaObject(copy);
        fields.setValue("keyGenerator", generator);
        if (generator instanceof Jdbc3KeyGenerator) {
            // A generator of idgen's hands the keys straight to the objects, so it needs no path to them.
            Function<KeyProperty, String> name =
                    generator == Jdbc3KeyGenerator.INSTANCE ? KeyProperty::expression : KeyProperty::name;
            fields.setValue("keyProperties", keys.stream().map(name).toArray(String[]::new));
            fields.setValue("keyColumns", (selectKey == null ? original : selectKey.query()).getKeyColumns());
        }
        return copy;
    }

    /** It is made field by field, since each version of MyBatis has other ones. */
    private MappedStatement copy() {
        Configuration configuration = original.getConfiguration();
        MappedStatement copy = new MappedStatement.Builder(configuration, "", this, INSERT).build();
        MetaObject from = configuration.newMetaObject(original);
        MetaObject to = configuration.newMetaObject(copy);
        Stream.of(from.getSetterNames()).forEach(field -> to.setValue(field, from.getValue(field)));
        to.setValue("sqlSource", this);
        return copy;
    }

    /** Executes one of the copies with the given SQL. */
    public int execute(Updater executor, MappedStatement copy, @Nullable Object parameter, SqlSource sql)
            throws SQLException {
        @Nullable SqlSource[] current = running.get();
        SqlSource outer = current[0];
        current[0] = sql;
        try {
            return executor.update(copy, parameter);
        } finally {
            current[0] = outer;
        }
    }

    @Override
    public BoundSql getBoundSql(@Nullable Object parameter) {
        SqlSource current = running.get()[0];
        return (current == null ? original.getSqlSource() : current).getBoundSql(parameter);
    }
}
