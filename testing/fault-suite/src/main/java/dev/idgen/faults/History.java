package dev.idgen.faults;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one process recorded.
 *
 * @param ended when it was killed, or had stopped
 */
record History(String name, Timeline timeline, List<Journal.Contents> threads, long ended) {
    /** Histories are map keys, and comparing their contents would walk through every run. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof History history && name.equals(history.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    Stream<Journal.Contents> threadsOf(String key) {
        return threads.stream().filter(thread -> thread.key().equals(key));
    }

    long ids() {
        return threads.stream()
                .flatMap(thread -> thread.runs().stream())
                .mapToLong(Run::count)
                .sum();
    }
}
