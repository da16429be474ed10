package dev.idgen.mybatis;

import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.metadata.TableInfo;
import com.baomidou.mybatisplus.core.metadata.TableInfoHelper;
import dev.idgen.IdGenException;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves MyBatis-Plus's {@code IdType.ASSIGN_ID}, which is also its default, from each table's counter. Set it with
 * {@code GlobalConfig.setIdentifierGenerator}.
 *
 * <p>Tables that the interceptor leaves alone get their ids from another generator, and so does {@code IdWorker.getId()}, which
 * names no table.
 */
@SuppressWarnings("exports") // Whoever uses this class has MyBatis-Plus; others must not be made to read it.
public final class SegmentIdentifierGenerator implements IdentifierGenerator {
    private final SegmentIdInterceptor interceptor;
    private final Supplier<IdentifierGenerator> fallback;

    /**
     * Falls back on MyBatis-Plus's default generator.
     *
     * @param interceptor a plugin of the same configuration, which lends its allocator and the caller's connection
     */
    public SegmentIdentifierGenerator(SegmentIdInterceptor interceptor) {
        this.interceptor = Objects.requireNonNull(interceptor, "interceptor");
        this.fallback = DefaultIdentifierGenerator::getInstance;
    }

    /** Falls back on the application's own generator, such as one with a configured snowflake worker id. */
    public SegmentIdentifierGenerator(SegmentIdInterceptor interceptor, IdentifierGenerator fallback) {
        Objects.requireNonNull(fallback, "fallback");
        this.interceptor = Objects.requireNonNull(interceptor, "interceptor");
        this.fallback = () -> fallback;
    }

    @Override
    public Number nextId(@Nullable Object entity) {
        TableInfo table = entity == null ? null : TableInfoHelper.getTableInfo(entity.getClass());
        // The plugin fills the entities that it serves before MyBatis-Plus looks at them, so they never get here.
        if (entity == null
                || table == null
                || !table.havePK()
                || interceptor.shared.entitiesLeftAlone().contains(entity.getClass())) {
            return fallback.get().nextId(entity);
        }
        throw new IdGenException("An id for " + table.getTableName() + " was asked for outside an insert that the"
                + " SegmentIdInterceptor sees. Add it to the configuration's plugins and pass the entity to the mapper,"
                + " alone or in a list. Or draw the id from an IdSequence.");
    }

    @Override
    public String nextUUID(@Nullable Object entity) {
        return fallback.get().nextUUID(entity);
    }

    @Override
    public boolean assignId(@Nullable Object idValue) {
        return fallback.get().assignId(idValue);
    }
}
