package dev.idgen.mybatis;

import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.metadata.TableInfo;
import com.baomidou.mybatisplus.core.metadata.TableInfoHelper;
import dev.idgen.IdGenException;
import org.jspecify.annotations.Nullable;

/**
 * Serves MyBatis-Plus's {@code IdType.ASSIGN_ID}, which is also its default, from each table's counter. Set it with
 * {@code GlobalConfig.setIdentifierGenerator}.
 *
 * <p>Tables that the interceptor leaves alone keep MyBatis-Plus's own ids, and so does {@code IdWorker.getId()}, which
 * names no table.
 */
@SuppressWarnings("exports") // Whoever uses this class has MyBatis-Plus; others must not be made to read it.
public final class SegmentIdentifierGenerator implements IdentifierGenerator {
    private final ThreadLocal<SessionTables> context;

    /** @param interceptor a plugin of the same configuration, which lends its allocator and the caller's connection */
    public SegmentIdentifierGenerator(SegmentIdInterceptor interceptor) {
        this.context = interceptor.enableGeneratorContext();
    }

    @Override
    public Number nextId(@Nullable Object entity) {
        TableInfo info = entity == null ? null : TableInfoHelper.getTableInfo(entity.getClass());
        Table table = null;
        SessionTables tables = context.get();
        if (info != null && info.havePK()) {
            if (tables == null) {
                throw new IdGenException("An id for " + info.getTableName() + " was asked for outside an insert that"
                        + " the SegmentIdInterceptor sees. Add it to the configuration's plugins, or draw the id from"
                        + " an IdSequence.");
            }
            String column = new SqlName.Part(info.getKeyColumn()).unquoted();
            table = tables.find(tables.physical(info.getTableName()), info.getKeyProperty(), column);
        }
        if (info == null || table == null) {
            return DefaultIdentifierGenerator.getInstance().nextId(entity);
        }
        if (!(table.source() instanceof PlainIds ids)) {
            throw new IdGenException(
                    "The ids of " + table + " have the format " + table.source().key()
                            + ", so they are no numbers. Pass the entity to the mapper itself, or in a list.");
        }
        IdType type = IdType.of(info.getKeyType());
        return ids.sequence(tables.connection(), type == null ? Long.MAX_VALUE : type.largest())
                .next();
    }
}
