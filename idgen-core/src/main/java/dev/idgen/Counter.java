package dev.idgen;

/**
 * What a {@link SegmentStore} keeps under one name. A store saves the values as they are and gives them no meaning.
 *
 * @param maxId the highest id reserved, itself included
 * @param floor no node may hand out more ids at or below this value
 * @param step the fewest ids in a segment
 * @param stride the distance between this counter's ids; 0 until the first reservation copies it from the store's
 *     place in its set of stripes, and negative while a scale-out is changing it
 * @param residue this counter's ids modulo the stride
 * @param birth 0 until the counter's first use, and then a number of either sign that is mostly random. It changes when
 *     the counter is deleted and made again, and when it leaps after a restore or a failover.
 * @param description free text of up to 255 characters; it changes only together with one of the numbers
 */
public record Counter(long maxId, long floor, long step, int stride, int residue, long birth, String description) {
    /** A counter from which nothing has been reserved. */
    public static Counter unused(long step) {
        return new Counter(0, 0, step, 0, 0, 0, "");
    }

    /** The value that every later id must exceed. */
    public long top() {
        return Math.max(maxId, floor);
    }

    /** This counter with {@code maxId} at least {@code value}. */
    public Counter raisedTo(long value) {
        return new Counter(Math.max(maxId, value), floor, step, stride, residue, birth, description);
    }

    /** This counter with both {@code maxId} and {@code floor} at least {@code value}. */
    public Counter flooredAt(long value) {
        return new Counter(Math.max(maxId, value), Math.max(floor, value), step, stride, residue, birth, description);
    }

    /** This counter with another stride and residue. */
    public Counter placed(int newStride, int newResidue) {
        return new Counter(maxId, floor, step, newStride, newResidue, birth, description);
    }
}
