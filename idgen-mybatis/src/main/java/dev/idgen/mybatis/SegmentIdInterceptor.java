package dev.idgen.mybatis;

import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.jspecify.annotations.Nullable;

/**
 * A MyBatis plugin that gives objects their ids before the INSERT, with the mappers unchanged.
 *
 * <p>It takes every insert that has a {@code keyProperty} and no select key, if the database does not generate the key
 * column. After the call each object holds the id of its row. A call for which that cannot be ensured fails with an
 * {@link dev.idgen.IdGenException} before any write.
 *
 * <p>One instance may serve several factories, databases and threads.
 */
@Intercepts(
        @Signature(
                type = Executor.class,
                method = "update",
                args = {MappedStatement.class, Object.class}))
public final class SegmentIdInterceptor implements Interceptor, AutoCloseable {
    private final Allocators allocators;
    private final Habits habits = new Habits();
    private final Queue<Supplier<UnaryOperator<Rules>>> pendingTables = new ConcurrentLinkedQueue<>();
    private volatile Tables tables;
    private volatile @Nullable ThreadLocal<SessionTables> generatorContext;

    /**
     * A plugin that keeps the counters in the database of each environment that it serves, as its {@code idgen.*}
     * properties say. This is the constructor that {@code <plugin>} calls.
     */
    public SegmentIdInterceptor() {
        this(new Allocators(null));
    }

    /** A plugin that draws from {@code allocator}, and never closes it. */
    public SegmentIdInterceptor(IdAllocator allocator) {
        this(constant(Objects.requireNonNull(allocator, "allocator")));
    }

    /** A plugin that asks for its allocator when a table needs its first id, and never closes it. */
    public SegmentIdInterceptor(Supplier<IdAllocator> allocator) {
        this(new Allocators(Objects.requireNonNull(allocator, "allocator")));
    }

    private SegmentIdInterceptor(Allocators allocators) {
        this.allocators = allocators;
        this.tables = new Tables(Rules.parse(Map.of()), allocators);
    }

    private static Supplier<IdAllocator> constant(IdAllocator allocator) {
        return () -> allocator;
    }

    /**
     * Applies {@code idgen.mybatis.*} and, if the plugin creates its own allocator, the other {@code idgen.*} settings.
     * Call it before the first insert.
     *
     * @throws IllegalArgumentException naming a bad value or an unknown setting
     */
    @Override
    public synchronized void setProperties(Properties properties) {
        Rules rules = Rules.parse(properties);
        allocators.check(rules);
        Rules before = tables.rules();
        tables = new Tables(rules.adding(before.added()).adding(before.addedFormats()), allocators);
    }

    /**
     * Treats more tables as listed in {@code idgen.mybatis.tables}, such as those that Hibernate writes with ids from
     * idgen. May be called at any time.
     *
     * @param keysByTable gives each table's name and its key, which overrides {@code idgen.mybatis.table-keys}. It is
     *     not asked before the next insert, and no more once it has answered.
     */
    public void addTables(Supplier<Map<String, String>> keysByTable) {
        Objects.requireNonNull(keysByTable, "keysByTable");
        pendingTables.add(() -> {
            Map<String, String> keys = keysByTable.get();
            return rules -> rules.adding(keys);
        });
    }

    /**
     * As {@link #addTables}, for tables whose ids are business numbers.
     *
     * @param formatsByTable gives each table's name and its format, which overrides {@code idgen.mybatis.formats}
     */
    public void addFormats(Supplier<Map<String, IdFormat>> formatsByTable) {
        Objects.requireNonNull(formatsByTable, "formatsByTable");
        pendingTables.add(() -> {
            Formats formats = Formats.of(formatsByTable.get());
            return rules -> rules.adding(formats);
        });
    }

    @Override
    public Object plugin(Object target) {
        return target instanceof Executor ? PluginChain.wrapInnermost(target, new SessionInterceptor(this)) : target;
    }

    @Override
    public @Nullable Object intercept(Invocation invocation) throws ReflectiveOperationException, SQLException {
        return new SessionInterceptor(this).intercept(invocation);
    }

    /** Closes the allocators that the plugin created, with their threads and connections. */
    @Override
    public void close() {
        allocators.close();
    }

    Tables tables() {
        // A supplier runs under no lock, since it may start a framework. It leaves the queue only when its tables
        // count.
        for (var pending = pendingTables.peek(); pending != null; pending = pendingTables.peek()) {
            UnaryOperator<Rules> addition = pending.get();
            synchronized (this) {
                if (pendingTables.contains(pending)) {
                    tables = new Tables(addition.apply(tables.rules()), allocators);
                    pendingTables.remove(pending);
                }
            }
        }
        return tables;
    }

    Habits habits() {
        return habits;
    }

    /** How a {@link SegmentIdentifierGenerator} reaches the running insert. Null while there is no such generator. */
    @Nullable
    ThreadLocal<SessionTables> generatorContext() {
        return generatorContext;
    }

    synchronized ThreadLocal<SessionTables> enableGeneratorContext() {
        ThreadLocal<SessionTables> context = Objects.requireNonNullElseGet(generatorContext, ThreadLocal::new);
        generatorContext = context;
        return context;
    }
}
