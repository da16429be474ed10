package dev.idgen;

import java.util.List;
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
 */
public interface SegmentStore extends AutoCloseable {
    /** A change to one counter. It has no side effects, because a store may try it several times. */
    @FunctionalInterface
    interface Change {
        /** Returns what should replace {@code current}. On both sides, null stands for no counter. */
        @Nullable
        Counter apply(@Nullable Counter current);
    }

    /**
     * Applies {@code change} atomically, outside any transaction of the application's, and returns only once the
     * result is durable. After an exception the change may or may not have been applied.
     *
     * @return the counter that the change was applied to; never a stale copy, even if nothing changed
     */
    @Nullable
    Counter getAndUpdate(String name, Change change);

    /** Those of the named counters that exist, in one request, with every change made before the call. */
    Map<String, Counter> read(Set<String> names);

    /** Every counter, with every change made before the call. */
    Map<String, Counter> readAll();

    /** Throws unless the store can be reached and is set up well. Creates nothing. */
    default void check() {
        read(Set.of("idgen:check"));
    }

    /** The independent stores that this one consists of. An allocator draws from them, and any one is enough. */
    default List<SegmentStore> stripes() {
        return List.of(this);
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

    /** Closes the connections that the store keeps. The next call opens new ones. */
    default void disconnect() {}

    /** Closes what the store itself opened. */
    @Override
    default void close() {
        disconnect();
    }
}
