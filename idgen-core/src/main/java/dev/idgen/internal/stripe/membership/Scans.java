package dev.idgen.internal.stripe.membership;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Page;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Goes through all of a store's counters without holding them in memory. */
public final class Scans {
    private Scans() {}

    /** Reads each page only when the stream comes to it. */
    public static Stream<Map<String, Counter>> pages(SegmentStore store) {
        return Stream.iterate(
                        store.scan("", null),
                        Objects::nonNull,
                        page -> page.next() == null ? null : store.scan("", page.next()))
                .map(Page::counters);
    }
}
