package dev.idgen;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Durable counters, each changed atomically. All arithmetic happens outside the store.
 *
 * <p>Names are compared exactly. Those that start with {@code idgen:} hold idgen's own records; keep them with the
 * others, so that whatever loses a counter's change loses theirs too.
 *
 * <p>The allocator calls a store from a few threads of its own and retries after any exception but a
 * {@link StoreSetupException}. Calls should give up within seconds. {@code toString()} names the store in logs and
 * metrics, so it must show no credentials.
 *
 * <p>A store needs only the three abstract methods. One that wraps another forwards all methods.
 */
public interface SegmentStore extends AutoCloseable {
    /** A change to one counter. It has no side effects, because a store may try it several times. */
    @FunctionalInterface
    interface Change {
        /** Returns what should replace {@code current}. On both sides, null stands for no counter. */
        @Nullable
        Counter apply(@Nullable Counter current);

        /**
         * Whether the store may create its missing table for this change. The allocator's background work says no,
         * because a table that has vanished may be in the middle of a restore.
         */
        default boolean mayCreateTable() {
            return true;
        }
    }

    /**
     * The server behind a store. The allocator records it beside the counters. When the counters turn up on another
     * server, or on one that has restarted and may have lost commits, the allocator moves them far ahead.
     *
     * @param id the same for every client and across restarts, and for all members of a synchronous cluster; different
     *     for a promoted replica and for a copy
     * @param run the same for every client; different after each restart that can have lost commits
     * @param flushDelay how long after its confirmation a crash can still lose a change; zero if commits are durable
     * @param alias how an earlier version of the store describes the same server, if it does so differently. The server
     *     is recorded under both names, so that old and new nodes do not make each other leap
     */
    record Server(String id, String run, Duration flushDelay, Optional<Server> alias) {
        public Server(String id, String run, Duration flushDelay) {
            this(id, run, flushDelay, Optional.empty());
        }
    }

    /**
     * When the table of counters was created. The allocator records it beside the counters. If the table turns out to
     * be younger than its own record says, it was loaded from a dump, and the allocator moves the counters far ahead.
     *
     * @param member the machine that answered, since each member of a cluster creates its own copy of the table
     */
    record TableCreation(String member, Instant time) {}

    /**
     * A part of a {@link #scan}, which may be empty although more follows.
     *
     * @param next the cursor of the following page; null after the last
     */
    record Page(Map<String, Counter> counters, @Nullable String next) {}

    /**
     * Applies {@code change} atomically, outside any transaction of the application's, and returns only once the
     * result is durable. After an exception the change may or may not have been applied.
     *
     * @return the counter that the change was applied to; never a stale copy, even if nothing changed
     */
    @Nullable
    Counter getAndUpdate(String name, Change change);

    /** Those of the named counters that exist, with every change made before the call. */
    Map<String, Counter> read(Set<String> names);

    /** Every counter, with every change made before the call. */
    Map<String, Counter> readAll();

    /**
     * Reads the counters whose names start with {@code prefix}, a bounded number at a time. A counter may come twice.
     * The default has one page, so a store that can grow large should override it.
     *
     * @param cursor null for the first page, and then the last page's {@link Page#next}
     */
    default Page scan(String prefix, @Nullable String cursor) {
        Map<String, Counter> counters = new HashMap<>(readAll());
        counters.keySet().removeIf(name -> !name.startsWith(prefix));
        return new Page(counters, null);
    }

    /** The server that answered the latest call, if the store can tell. Does no I/O. */
    default Optional<Server> server() {
        return Optional.empty();
    }

    /** The table that the latest call used, if a restore can replace it without changing {@link #server}. Does no I/O. */
    default Optional<TableCreation> tableCreation() {
        return Optional.empty();
    }

    /**
     * How long the store lets one request to its server take. The allocator derives from it when to give up on a
     * reservation that never returns.
     */
    default Duration requestTimeout() {
        return Duration.ofSeconds(2);
    }

    /** Throws unless the store can be reached and is set up well. Creates nothing. */
    default void check() {
        read(Set.of("idgen:check"));
    }

    /**
     * Whether the counters belong to another generator. Their names then keep their letter case, and the store holds
     * no floor and none of idgen's own records.
     */
    default boolean isForeign() {
        return false;
    }

    /** What else may keep this store from answering, in whole sentences, for the message of a timeout. */
    default Optional<String> timeoutHint() {
        return Optional.empty();
    }

    /**
     * By how much an answer from the server is late, if the reason may be that the application's threads hold all its
     * connections; otherwise zero. Some callers who wait for ids then give up early, to free theirs. Does no I/O.
     */
    default Duration overdue() {
        return Duration.ZERO;
    }

    /** Closes the connections that the store keeps. The next call opens new ones. */
    default void disconnect() {}

    /** Closes what the store itself opened. */
    @Override
    default void close() {
        disconnect();
    }
}
