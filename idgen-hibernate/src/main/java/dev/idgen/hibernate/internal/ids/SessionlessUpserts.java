package dev.idgen.hibernate.internal.ids;

import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.IdType;
import java.sql.Connection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a table's later ids clear of those that upserts write, where Hibernate does not show an upsert's session, as
 * before 7.2.
 *
 * <p>The table must be read first, which takes another session. That may have to wait for the caller's connection or its
 * locks. So it runs on a thread of its own, and if it is slow, the upserts go ahead and their ids are noted afterwards.
 */
final class SessionlessUpserts {
    private static final Logger LOG = LoggerFactory.getLogger(SessionlessUpserts.class);
    private static final long SECONDS_TO_WAIT = 2;

    /** A source that has read its table needs none to keep an id. */
    static final Supplier<Connection> NO_CONNECTION = () -> {
        throw new IllegalStateException("The table has not been read.");
    };

    private final SessionFactory factory;
    private final TableIds table;
    private final IdType type;
    private final AtomicBoolean started = new AtomicBoolean();
    private final CompletableFuture<IdSource> source = new CompletableFuture<>();

    SessionlessUpserts(SessionFactory factory, TableIds table, IdType type) {
        this.type = type;
        this.factory = factory;
        this.table = table;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // An id that is not noted costs one later insert, as any import does.
    void keep(Object id) {
        if (started.compareAndSet(false, true)) {
            Thread reader = new Thread(() -> read(id), "idgen-upsert");
            reader.setDaemon(true);
            reader.start();
            await(reader);
        } else if (!source.isDone()) {
            source.thenAccept(ids -> ids.keep(id, NO_CONNECTION));
        } else if (!source.isCompletedExceptionally()) {
            source.join().keep(id, NO_CONNECTION);
        }
    }

    private static void await(Thread reader) {
        try {
            TimeUnit.SECONDS.timedJoin(reader, SECONDS_TO_WAIT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void read(Object firstId) {
        try (Session session = factory.openSession()) {
            SharedSessionContractImplementor internal = session.unwrap(SharedSessionContractImplementor.class);
            IdSource ids = table.separateSourceFor(internal, this);
            ids.keep(firstId, EntityIds.connectionOf(internal));
            if (firstId instanceof Number) {
                // Upserts that have gone ahead are among the rows by now, and only a draw takes the counter past those.
                ids.next(type, EntityIds.connectionOf(internal));
            }
            source.complete(ids);
        } catch (RuntimeException e) {
            source.completeExceptionally(e);
            LOG.warn(
                    "Upserts into {} will not move the counter until this node has drawn an id for that table. Raise"
                            + " the counter above their ids, or use Hibernate 7.2 or newer.",
                    table,
                    e);
        }
    }
}
