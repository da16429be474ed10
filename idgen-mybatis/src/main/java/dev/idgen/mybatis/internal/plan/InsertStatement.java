package dev.idgen.mybatis.internal.plan;

import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.MyBatisVersion;
import dev.idgen.mybatis.internal.parameter.SelectKey;
import dev.idgen.mybatis.internal.plan.InsertPlan.KeyedRows;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.ibatis.executor.keygen.Jdbc3KeyGenerator;
import org.apache.ibatis.executor.keygen.KeyGenerator;
import org.apache.ibatis.executor.keygen.NoKeyGenerator;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlSource;
import org.apache.ibatis.scripting.defaults.RawSqlSource;
import org.jspecify.annotations.Nullable;

/**
 * A mapper's statement, as all sessions share it. It is executed through copies that have another key generator and take
 * their SQL from the running call. The batch executor joins calls only if they use the same copy.
 */
final class InsertStatement {
    private final MappedStatement mapped;
    private final boolean ownGenerator;
    private final @Nullable SelectKey selectKey;
    private final List<KeyProperty> keys;
    private final Map<KeyGenerator, MappedStatement> sharedCopies = new ConcurrentHashMap<>(4);

    @SuppressWarnings("ThreadLocalUsage") // A copy must get its own call's SQL, also while another statement runs.
    private final ThreadLocal<@Nullable SqlSource> runningSql = new ThreadLocal<>();

    // These are hints, which each call checks.
    private volatile @Nullable InsertPlan lastPlan;
    private volatile @Nullable KeyedRows expected;
    private volatile boolean unpredictable;
    private volatile @Nullable StaticInsert proven;

    InsertStatement(MappedStatement mapped) {
        Class<?> generator = mapped.getKeyGenerator().getClass();
        this.mapped = mapped;
        this.ownGenerator = generator != Jdbc3KeyGenerator.class && generator != NoKeyGenerator.class;
        this.selectKey = ownGenerator ? SelectKey.of(mapped) : null;
        List<KeyProperty> declared = ownGenerator ? List.of() : KeyProperty.allOf(mapped, false, Object.class);
        this.keys = selectKey != null && selectKey.mayBeReplaced()
                ? selectKey.properties()
                : declared.stream()
                        .sorted(Comparator.comparing(key -> !key.name().equals("id")))
                        .toList();
    }

    MappedStatement mapped() {
        return mapped;
    }

    /** The properties that may be the id, the likeliest first. */
    List<KeyProperty> keys() {
        return keys;
    }

    @Nullable
    SelectKey selectKey() {
        return selectKey;
    }

    /** Whether its own key generator may change the parameter before the SQL is rendered. */
    boolean generatesBefore() {
        return ownGenerator && (selectKey == null || selectKey.before());
    }

    /** Whether the application expects the database's keys in its objects. */
    boolean wantsKeys() {
        return selectKey == null ? mapped.getKeyGenerator() instanceof Jdbc3KeyGenerator : !selectKey.before();
    }

    boolean isStatic() {
        return mapped.getSqlSource() instanceof RawSqlSource;
    }

    @Nullable
    InsertPlan lastPlan() {
        return lastPlan;
    }

    void lastPlan(InsertPlan plan) {
        lastPlan = plan;
    }

    /**
     * Ids must be set before the SQL is rendered, yet only rendered SQL names the table. Expecting the table of an
     * earlier call spares the first of two renderings.
     */
    @Nullable
    KeyedRows expected() {
        return unpredictable ? null : expected;
    }

    void expect(KeyedRows rows) {
        expected = rows;
    }

    @Nullable
    StaticInsert proven() {
        return proven;
    }

    void proven(StaticInsert insert) {
        proven = insert;
    }

    /** For good, since each wrong guess wastes ids. */
    void stopExpecting() {
        unpredictable = true;
    }

    /** The copy that all sessions use with a generator that keeps no state. */
    MappedStatement sharedCopy(KeyGenerator generator) {
        MappedStatement copy = sharedCopies.get(generator);
        return copy == null ? sharedCopies.computeIfAbsent(generator, this::newCopy) : copy;
    }

    MappedStatement newCopy(KeyGenerator generator) {
        MappedStatement.Builder builder = new MappedStatement.Builder(
                        mapped.getConfiguration(), mapped.getId(), this::runningSql, mapped.getSqlCommandType())
                .resource(mapped.getResource())
                .parameterMap(mapped.getParameterMap())
                .resultMaps(mapped.getResultMaps())
                .fetchSize(mapped.getFetchSize())
                .timeout(mapped.getTimeout())
                .statementType(mapped.getStatementType())
                .resultSetType(mapped.getResultSetType())
                .cache(mapped.getCache())
                .flushCacheRequired(mapped.isFlushCacheRequired())
                .useCache(mapped.isUseCache())
                .resultOrdered(mapped.isResultOrdered())
                .keyGenerator(generator)
                .keyProperty(joined(mapped.getKeyProperties()))
                .keyColumn(joined(mapped.getKeyColumns()))
                .databaseId(mapped.getDatabaseId())
                .lang(mapped.getLang())
                .resultSets(joined(mapped.getResultSets()))
                .dirtySelect(mapped.isDirtySelect());
        if (selectKey != null && keys.size() == 1 && generator instanceof Jdbc3KeyGenerator) {
            builder.keyProperty(keys.get(0).expression()).keyColumn(keys.get(0).column());
        }
        MyBatisVersion.copyParamNameResolver(mapped, builder);
        return builder.build();
    }

    /** Executes one of this statement's copies with the given SQL. */
    int execute(InsertSession.Updater executor, MappedStatement copy, @Nullable Object parameter, SqlSource sql)
            throws SQLException {
        SqlSource outer = runningSql.get();
        runningSql.set(sql);
        try {
            return executor.update(copy, parameter);
        } finally {
            runningSql.set(outer);
        }
    }

    private BoundSql runningSql(@Nullable Object parameter) {
        SqlSource sql = runningSql.get();
        return (sql == null ? mapped.getSqlSource() : sql).getBoundSql(parameter);
    }

    private static String joined(String @Nullable [] names) {
        return names == null ? "" : Stream.of(names).map(String::strip).collect(Collectors.joining(","));
    }
}
