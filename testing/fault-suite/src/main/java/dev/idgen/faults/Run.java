package dev.idgen.faults;

/**
 * Ids that one thread got one after the other, {@code stride} apart.
 *
 * @param began when the call that gave the first id began
 * @param lastBegan when the call that gave the last id began
 * @param ended when that call had returned
 */
record Run(long first, long count, int stride, long began, long lastBegan, long ended) {
    long last() {
        return first + (count - 1) * stride;
    }

    /** The part from {@code from}, which is one of its ids, up to {@code upTo}. It keeps the times of the whole. */
    Run part(long from, long upTo) {
        return new Run(from, (Math.min(upTo, last()) - from) / stride + 1, stride, began, lastBegan, ended);
    }
}
