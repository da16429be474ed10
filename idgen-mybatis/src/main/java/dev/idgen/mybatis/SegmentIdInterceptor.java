package dev.idgen.mybatis;

import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.mybatis.internal.access.PluginInternals;
import dev.idgen.mybatis.internal.call.IdExecutor;
import dev.idgen.mybatis.internal.call.InsertSession;
import dev.idgen.mybatis.internal.config.Allocators;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.parameter.MyBatisVersion;
import dev.idgen.mybatis.internal.plan.Inspector;
import dev.idgen.mybatis.internal.plan.Planner;
import dev.idgen.mybatis.internal.table.Tables;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.session.Configuration;

/**
 * A MyBatis plugin that gives objects their ids before the INSERT, with the mappers unchanged.
 *
 * <p>Every insert into a table that is listed in {@code idgen.mybatis.tables}, or has a format, gets its ids. While no
 * table is listed, so does an insert that asks for a generated key, if its table's primary key is a numeric {@code id}
 * that nothing generates. Everything else runs as it would without the plugin.
 *
 * <p>Where the statement has a {@code keyProperty}, or a {@code selectKey} that asks for the last generated key, each
 * object holds the id of its row after the call. A call for which that cannot be ensured fails with an {@link
 * dev.idgen.IdGenException} before any write.
 *
 * <p>One instance may serve several factories, databases and threads.
 */
@Intercepts(
        @Signature(
                type = Executor.class,
                method = "update",
                args = {MappedStatement.class, Object.class}))
public final class SegmentIdInterceptor implements Interceptor, AutoCloseable {
    final InsertSession.Shared shared;
    private final Allocators allocators;

    @SuppressWarnings("UnusedVariable") // PluginInternals reads this field by its name.
    private final PluginInternals internals;

    private final Queue<Supplier<UnaryOperator<TableRules>>> pendingTables = new ConcurrentLinkedQueue<>();
    private volatile Planner planner;

    /** Adds the tables that were named from code, which outlast a change of the properties. Guarded by this. */
    private Function<TableRules, TableRules> additions = Function.identity();

    /**
     * A plugin that keeps the counters in the database of each environment that it serves, as its {@code idgen.*}
     * properties say. This is the constructor that {@code <plugin>} calls.
     */
    public SegmentIdInterceptor() {
        this(new Allocators(null));
    }

    /** A plugin that draws from {@code allocator}, and never closes it. */
    public SegmentIdInterceptor(IdAllocator allocator) {
        this(new Allocators(() -> allocator));
        Objects.requireNonNull(allocator, "allocator");
    }

    /** A plugin that asks for its allocator when a table needs its first id, and never closes it. */
    public SegmentIdInterceptor(Supplier<IdAllocator> allocator) {
        this(new Allocators(Objects.requireNonNull(allocator, "allocator")));
    }

    private SegmentIdInterceptor(Allocators allocators) {
        MyBatisVersion.requireSupported();
        this.allocators = allocators;
        this.shared = new InsertSession.Shared(this::planner, new LongAdder(), ConcurrentHashMap.newKeySet());
        this.internals = new PluginInternals(allocators, shared.refusals());
        this.planner = new Planner(new Tables(MyBatisSettings.parse(Map.of()), allocators));
    }

    /**
     * Applies {@code idgen.mybatis.*} and, if the plugin creates its own allocator, the other {@code idgen.*} settings.
     * Call it before the first insert.
     *
     * @throws IllegalArgumentException naming a bad value or an unknown setting
     */
    @Override
    public synchronized void setProperties(Properties properties) {
        MyBatisSettings settings = MyBatisSettings.parse(properties);
        allocators.check(settings);
        use(settings, additions);
    }

    /**
     * Treats more tables as listed in {@code idgen.mybatis.tables}, such as those that Hibernate writes with ids from
     * idgen. May be called at any time.
     *
     * @param keysByTable gives each table's name and its key, which overrides {@code idgen.mybatis.table-keys}. It is
     *     not asked before the next insert, and no more once it has answered.
     */
    public void addTables(Supplier<Map<String, String>> keysByTable) {
        addLater(Objects.requireNonNull(keysByTable, "keysByTable"), TableRules::withEntityKeys);
    }

    /**
     * As {@link #addTables}, for tables whose ids are business numbers.
     *
     * @param formatsByTable gives each table's name and its format, which overrides {@code idgen.mybatis.formats}
     */
    public void addFormats(Supplier<Map<String, IdFormat>> formatsByTable) {
        addLater(Objects.requireNonNull(formatsByTable, "formatsByTable"), TableRules::withEntityFormats);
    }

    private <T> void addLater(Supplier<T> tables, BiFunction<TableRules, T, TableRules> adding) {
        pendingTables.add(() -> {
            T added = tables.get();
            return rules -> adding.apply(rules, added);
        });
    }

    /**
     * Tells which tables a configuration's statements will give ids, and which statements will be refused. It runs no
     * statement and draws no id, so a test can call it before a deploy.
     *
     * @param connection to the configuration's database, whose catalog is read. It is left open.
     */
    public Inspection inspect(Configuration configuration, Connection connection) throws SQLException {
        return Inspector.inspect(planner().tables, configuration, connection);
    }

    @Override
    public Object plugin(Object target) {
        return target instanceof Executor executor ? IdExecutor.install(executor, shared) : target;
    }

    @Override
    public Object intercept(Invocation invocation) throws SQLException {
        // Only a chain of plugins that was built without plugin(), and so without an IdExecutor, gets here.
        Executor executor = (Executor) invocation.getTarget();
        MappedStatement statement = (MappedStatement) invocation.getArgs()[0];
        return new InsertSession(shared, executor)
                .update(executor::update, statement, invocation.getArgs()[1]);
    }

    /** Closes the allocators that the plugin created, with their threads, and its connections. */
    @Override
    public void close() {
        allocators.close();
    }

    private void use(MyBatisSettings settings, Function<TableRules, TableRules> change) {
        planner = new Planner(new Tables(settings.with(change.apply(settings.rules())), allocators));
    }

    private Planner planner() {
        // A supplier runs under no lock, since it may start a framework. It leaves the queue only when its tables
        // count.
        for (var pending = pendingTables.peek(); pending != null; pending = pendingTables.peek()) {
            UnaryOperator<TableRules> addition = pending.get();
            synchronized (this) {
                if (pendingTables.contains(pending)) {
                    use(planner.tables.settings, addition);
                    additions = additions.andThen(addition);
                    pendingTables.remove(pending);
                }
            }
        }
        return planner;
    }
}
