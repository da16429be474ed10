package dev.idgen.internal.source;

/** {@code count} ids from {@code first} on, {@code stride} apart. */
public record Segment(long first, long count, int stride) {
    public long idAt(long offset) {
        return first + offset * stride;
    }

    public long last() {
        return idAt(count - 1);
    }

    public long countUpTo(long value) {
        return value < first ? 0 : Math.min(count, (value - first) / stride + 1);
    }

    public Segment withoutFirst(long ids) {
        return new Segment(idAt(ids), count - ids, stride);
    }

    public Segment onlyFirst(long ids) {
        return new Segment(first, ids, stride);
    }
}
