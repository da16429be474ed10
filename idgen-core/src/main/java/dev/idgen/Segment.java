package dev.idgen;

/** {@code count} ids from {@code first} on, {@code stride} apart. Never empty. */
record Segment(long first, long count, int stride) {
    long idAt(long offset) {
        return first + offset * stride;
    }

    long last() {
        return idAt(count - 1);
    }

    long countUpTo(long value) {
        return value < first ? 0 : Math.min(count, (value - first) / stride + 1);
    }

    Segment withoutFirst(long ids) {
        return new Segment(idAt(ids), count - ids, stride);
    }

    Segment onlyFirst(long ids) {
        return new Segment(first, ids, stride);
    }
}
