package dev.idgen;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Judges each draw of one sequence against all that had returned before it began. */
final class Handouts {
    static final String SOUND = "sound";

    private final Set<Long> issued = ConcurrentHashMap.newKeySet();
    private final AtomicLong passed = new AtomicLong();
    private volatile boolean closing;
    private volatile boolean closed;

    /** Returns {@link #SOUND}, or what was wrong. */
    String draw(Supplier<long[]> call) {
        long least = passed.get();
        boolean tooLate = closed;
        long[] ids;
        try {
            ids = call.get();
        } catch (IdGenException e) {
            return judge(e);
        }
        for (long id : ids) {
            if (!issued.add(id)) {
                return id + " was issued twice";
            }
            if (id <= least) {
                return id + " was issued after " + least + " had been passed";
            }
            least = id;
        }
        passed.accumulateAndGet(least, Math::max);
        return tooLate ? least + " was issued after close() had returned" : SOUND;
    }

    String skipPast(long value, Runnable call) {
        try {
            call.run();
        } catch (IdGenException e) {
            return judge(e);
        }
        passed.accumulateAndGet(value, Math::max);
        return SOUND;
    }

    String close(Runnable call) {
        closing = true;
        call.run();
        closed = true;
        return SOUND;
    }

    private String judge(IdGenException failure) {
        return closing && !(failure instanceof IdTimeoutException) ? SOUND : failure.toString();
    }
}
