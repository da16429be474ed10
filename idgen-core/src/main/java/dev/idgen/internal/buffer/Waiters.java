package dev.idgen.internal.buffer;

import dev.idgen.StoreSetupException;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The callers who wait for one key, oldest first. A refill serves them before any newcomer can take its ids. Not
 * thread-safe.
 */
final class Waiters {
    private final Set<Waiter> waiting = new LinkedHashSet<>(2);
    private long ids;

    static final class Waiter {
        private final long[] ids;
        private boolean served;
        private @Nullable StoreSetupException refusal;

        private Waiter(long[] ids) {
            this.ids = ids;
        }

        boolean isServed() {
            return served;
        }

        int need() {
            return ids.length;
        }

        String describeNeed() {
            return ids.length == 1 ? "another id" : ids.length + " more ids";
        }

        /** Throws a copy, so that the stack trace is the caller's. */
        void throwIfRefused() {
            if (refusal != null) {
                throw new StoreSetupException(refusal.kind(), refusal.problem(), refusal.remedy(), refusal.getCause());
            }
        }
    }

    /** How many ids they need together. */
    long ids() {
        return ids;
    }

    /** How many ids the oldest of them need, as far as {@code room} has enough for whole draws. */
    long idsWithin(long room) {
        long sum = 0;
        for (Waiter waiter : waiting) {
            sum += sum + waiter.need() <= room ? waiter.need() : 0;
        }
        return sum;
    }

    Waiter add(long[] target) {
        Waiter waiter = new Waiter(target);
        waiting.add(waiter);
        ids += target.length;
        return waiter;
    }

    void remove(Waiter waiter) {
        if (waiting.remove(waiter)) {
            ids -= waiter.ids.length;
        }
    }

    /** Returns the number of ids handed out. A draw that is too large for the queue does not hold up the others. */
    long serveFrom(SegmentQueue queue) {
        long before = ids;
        for (Iterator<Waiter> each = waiting.iterator(); each.hasNext() && queue.size() > 0; ) {
            Waiter waiter = each.next();
            if (waiter.ids.length <= queue.size()) {
                queue.fill(waiter.ids);
                waiter.served = true;
                ids -= waiter.ids.length;
                each.remove();
            }
        }
        return before - ids;
    }

    void refuseAll(StoreSetupException refusal) {
        waiting.forEach(waiter -> waiter.refusal = refusal);
        waiting.clear();
        ids = 0;
    }
}
