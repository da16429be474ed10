package dev.idgen.mybatis.internal.plan;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.ibatis.executor.parameter.ParameterHandler;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The plugins that run while a statement's values are bound, which is after idgen's turn. Such a plugin may be the
 * application's own generator, so an object without an id does not prove that it needs one from idgen.
 */
public final class BindingPlugins {
    private final String statement;
    private final @Nullable String firstPlugin;
    private final AtomicBoolean logged = new AtomicBoolean();

    BindingPlugins(MappedStatement mapped) {
        statement = mapped.getId();
        firstPlugin = mapped.getConfiguration().getInterceptors().stream()
                .filter(BindingPlugins::runsAtBinding)
                .map(plugin -> plugin.getClass().getName())
                .findFirst()
                .orElse(null);
    }

    private static boolean runsAtBinding(Interceptor plugin) {
        return Stream.ofNullable(plugin.getClass().getAnnotation(Intercepts.class))
                .flatMap(intercepts -> Stream.of(intercepts.value()))
                .anyMatch(call ->
                        call.type() == ParameterHandler.class || call.method().equals("parameterize"));
    }

    /** Whether the rows' keys must be left to such a plugin: they are all bound, and nobody has named the table. */
    public boolean mayFill(Target target) {
        return firstPlugin != null && !target.column().named() && target.slots().blanks() == 0;
    }

    /** The same SQL, to be run as it is. */
    public RenderedSql leaveAlone(RenderedSql sql, Target target) {
        if (!logged.getAndSet(true)) {
            LoggerFactory.getLogger("dev.idgen.mybatis.SegmentIdInterceptor")
                    .info(
                            "idgen leaves {} alone: the plugin {} may set the id that it binds. To give it ids, list {}"
                                    + " in idgen.mybatis.tables, along with every other table that is to get ids.",
                            statement,
                            firstPlugin,
                            target.written());
        }
        InsertPlan untouched = InsertPlan.empty(sql.statement(), sql.plan().sql());
        return new RenderedSql(sql.statement(), untouched, sql.sql(), sql.parameter());
    }
}
