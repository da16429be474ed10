package dev.idgen.cli.counters;

import dev.idgen.internal.config.Keys;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** The keys in a plan: how many there are, and the first few. */
final class KeyList {
    private static final int MOST_SHOWN = 20;

    private final List<String> shown = new ArrayList<>();
    private long size;

    void add(String key, long continuesAbove) {
        if (++size <= MOST_SHOWN) {
            shown.add("  " + Keys.quote(key) + " continues above " + continuesAbove);
        }
    }

    long size() {
        return size;
    }

    void print(PrintWriter out) {
        out.println("Keys to move: " + size);
        shown.forEach(out::println);
        if (size > shown.size()) {
            out.println("  and " + (size - shown.size()) + " more");
        }
    }
}
