package dev.idgen.mybatis;

import java.sql.SQLException;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.executor.keygen.KeyGenerator;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlSource;
import org.apache.ibatis.plugin.Invocation;
import org.jspecify.annotations.Nullable;

/**
 * A statement that is executed in place of the mapper's, with another key generator and with SQL that each call
 * supplies. The batch executor joins calls only if they use the same copy. A copy belongs to one session.
 */
final class StatementCopy implements SqlSource {
    private final MappedStatement copy;
    private SqlSource source;

    StatementCopy(MappedStatement original, KeyGenerator keyGenerator) {
        this.source = original.getSqlSource();
        MappedStatement.Builder builder = new MappedStatement.Builder(
                        original.getConfiguration(), original.getId(), this, original.getSqlCommandType())
                .resource(original.getResource())
                .parameterMap(original.getParameterMap())
                .resultMaps(original.getResultMaps())
                .fetchSize(original.getFetchSize())
                .timeout(original.getTimeout())
                .statementType(original.getStatementType())
                .resultSetType(original.getResultSetType())
                .cache(original.getCache())
                .flushCacheRequired(original.isFlushCacheRequired())
                .useCache(original.isUseCache())
                .resultOrdered(original.isResultOrdered())
                .keyGenerator(keyGenerator)
                .keyProperty(joined(original.getKeyProperties()))
                .keyColumn(joined(original.getKeyColumns()))
                .databaseId(original.getDatabaseId())
                .lang(original.getLang())
                .resultSets(joined(original.getResultSets()))
                .dirtySelect(original.isDirtySelect());
        Versions.copyParamNameResolver(original, builder);
        this.copy = builder.build();
    }

    Object execute(Invocation invocation, SqlSource sql) throws SQLException {
        SqlSource before = source;
        source = sql;
        try {
            return ((Executor) invocation.getTarget()).update(copy, invocation.getArgs()[1]);
        } finally {
            source = before;
        }
    }

    @Override
    public BoundSql getBoundSql(Object parameter) {
        return source.getBoundSql(parameter);
    }

    private static String joined(String @Nullable [] names) {
        return names == null ? "" : String.join(",", names);
    }
}
