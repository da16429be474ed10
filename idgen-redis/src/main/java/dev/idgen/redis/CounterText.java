package dev.idgen.redis;

import dev.idgen.Counter;
import org.jspecify.annotations.Nullable;

/**
 * A counter as the value of a hash field: {@code maxId floor step stride residue birth description}, with single
 * spaces. This is stored data. Redis only compares such texts, so Lua's doubles never see a number.
 */
final class CounterText {
    /** Stands for no counter. */
    static final String ABSENT = "";

    private CounterText() {}

    static String of(@Nullable Counter counter) {
        return counter == null
                ? ABSENT
                : counter.maxId() + " " + counter.floor() + " " + counter.step() + " " + counter.stride() + " "
                        + counter.residue() + " " + counter.birth()
                        + (counter.description().isEmpty() ? "" : " " + counter.description());
    }

    /** Throws an {@link IllegalArgumentException} for any other text. */
    static Counter parse(String text) {
        String[] parts = text.split(" ", 7);
        if (parts.length < 6) {
            throw new IllegalArgumentException("Fewer than six numbers");
        }
        return new Counter(
                Long.parseLong(parts[0]),
                Long.parseLong(parts[1]),
                Long.parseLong(parts[2]),
                Integer.parseInt(parts[3]),
                Integer.parseInt(parts[4]),
                Long.parseLong(parts[5]),
                parts.length == 7 ? parts[6] : "");
    }
}
