package dev.idgen.internal.buffer;

import dev.idgen.internal.source.Segment;
import java.util.ArrayDeque;
import java.util.Deque;

/** The reserved ids of one key that have not been handed out, in ascending order. Not thread-safe. */
final class SegmentQueue {
    private final Deque<Segment> segments = new ArrayDeque<>(4);
    private long size;
    private long top;

    SegmentQueue(long above) {
        this.top = above;
    }

    long size() {
        return size;
    }

    /** No id at or below this value can enter any more. */
    long top() {
        return top;
    }

    boolean hasIdsUpTo(long value) {
        return !segments.isEmpty() && segments.getFirst().first() <= value;
    }

    /** How many ids come before this one; -1 if it is not in the queue. */
    long indexOf(long id) {
        long before = countUpTo(id - 1);
        return countUpTo(id) > before ? before : -1;
    }

    private long countUpTo(long value) {
        return segments.stream().mapToLong(segment -> segment.countUpTo(value)).sum();
    }

    /** Adds the part of the segment that lies above {@link #top()} and within the range, so ids only ever rise. */
    void add(Segment segment, long maxValue) {
        long tooLow = segment.countUpTo(top);
        long inRange = segment.countUpTo(maxValue);
        if (inRange > tooLow) {
            Segment usable = segment.onlyFirst(inRange).withoutFirst(tooLow);
            segments.addLast(usable);
            size += usable.count();
            top = usable.last();
        }
    }

    /** A window on at most {@code limit} of the first ids. They stay here until {@link #removeFirst} is called. */
    Window front(long limit, boolean skipsClockCheck) {
        Segment head = segments.peekFirst();
        return head == null
                ? Window.NONE
                : new Window(head.first(), Math.min(limit, head.count()), head.stride(), skipsClockCheck);
    }

    void fill(long[] ids) {
        int filled = 0;
        for (Segment segment : segments) {
            for (long offset = 0; offset < segment.count() && filled < ids.length; offset++) {
                ids[filled++] = segment.idAt(offset);
            }
        }
        removeFirst(ids.length);
    }

    /** It allocates before it changes anything, so a full heap cannot leave the size and the segments at odds. */
    void removeFirst(long ids) {
        Segment cut = null;
        long left = ids;
        for (Segment segment : segments) {
            if (left < segment.count()) {
                cut = segment.withoutFirst(left);
                break;
            }
            left -= segment.count();
        }
        for (long whole = ids - left; whole > 0; ) {
            whole -= segments.removeFirst().count();
        }
        if (cut != null) {
            segments.removeFirst();
            segments.addFirst(cut);
        }
        size -= ids;
    }

    /** Keeps the ids that are here, but lets no more enter at or below {@code value}. */
    void raiseTop(long value) {
        top = Math.max(top, value);
    }

    void removeUpTo(long value) {
        raiseTop(value);
        removeFirst(countUpTo(value));
    }

    void clear() {
        removeFirst(size);
    }

    void removeAbove(long maxValue) {
        while (!segments.isEmpty() && segments.getLast().last() > maxValue) {
            Segment kept = segments.getLast().onlyFirst(segments.getLast().countUpTo(maxValue));
            size -= segments.removeLast().count() - kept.count();
            if (kept.count() > 0) {
                segments.addLast(kept);
            }
        }
    }
}
