package dev.idgen.hibernate.internal.ids;

import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.KeyColumn;
import java.lang.ref.WeakReference;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.resource.jdbc.spi.StatementInspector;
import org.jspecify.annotations.Nullable;

/**
 * One mapped table. It stands for several physical ones if the factory has tenants, or if a {@link StatementInspector}
 * renames it.
 */
final class TableIds {
    private final KeyColumn mapped;
    private final BiFunction<Object, KeyColumn, IdSource> sources;

    /** The source without a tenant and under the mapped name, which spares most factories a look-up for each id. */
    private final IdSource usual;

    /**
     * Inspectors that have left the name alone. They are not asked again, because many count or log what they see, and
     * the statement that we show them is never run.
     */
    private final Set<Class<?>> notRenaming = ConcurrentHashMap.newKeySet();

    /** An error does not name its session, so it is put down to the source that its thread has used last. */
    @SuppressWarnings("ThreadLocalUsage") // Each table needs its own.
    private final ThreadLocal<@Nullable WeakReference<IdSource>> lastUsed = new ThreadLocal<>();

    /** @param sources gives the source for a tenant and a physical table */
    TableIds(KeyColumn mapped, BiFunction<Object, KeyColumn, IdSource> sources) {
        this.mapped = mapped;
        this.sources = sources;
        this.usual = sources.apply(Optional.empty(), mapped);
    }

    IdSource sourceFor(SharedSessionContractImplementor session) {
        Object tenant = session.getTenantIdentifierValue();
        KeyColumn written = writtenBy(session.getJdbcSessionContext().getStatementInspector());
        if (tenant == null && written.equals(mapped)) {
            return usual;
        }
        IdSource source = sources.apply(Optional.ofNullable(tenant), written);
        lastUsed.set(new WeakReference<>(source));
        return source;
    }

    /** A source that no insert uses. The first insert must still read the table itself, to see its own transaction's rows. */
    IdSource separateSourceFor(SharedSessionContractImplementor session, Object owner) {
        return sources.apply(owner, writtenBy(session.getJdbcSessionContext().getStatementInspector()));
    }

    @Override
    public String toString() {
        return mapped.table();
    }

    private KeyColumn writtenBy(@Nullable StatementInspector inspector) {
        if (inspector == null || notRenaming.contains(inspector.getClass())) {
            return mapped;
        }
        String insert = "insert into " + mapped.table() + " (" + mapped.column() + ") values (?)";
        String table = InsertSql.tableOf(inspector.inspect(insert)).orElse(mapped.table());
        if (table.equals(mapped.table())) {
            notRenaming.add(inspector.getClass());
        }
        return new KeyColumn(table, mapped.column(), mapped.generator());
    }

    /** @param table as it stands in the INSERT before any inspector has seen it */
    void insertFailed(String table, SQLException failure, boolean idsWereDrawn) {
        if (InsertSql.isSameTable(table, mapped.table())) {
            WeakReference<IdSource> last = lastUsed.get();
            IdSource source = Objects.requireNonNullElse(last == null ? null : last.get(), usual);
            if (source.insertFailed(failure, idsWereDrawn)) {
                // An inspector that renames only at times may have written a table that was never read.
                notRenaming.clear();
            }
        }
    }
}
