package dev.idgen.internal.source;

import dev.idgen.Counter;

/** One key, as a {@link SegmentSource} sees it. The source calls these methods on its own threads. */
public interface SegmentConsumer {
    /** What to ask of the store. It is called just before each attempt, because demand may grow in the meantime. */
    Request request();

    /**
     * Reports the key's counter. Ids at or below its floor must no longer be handed out.
     *
     * @param afterRewind whether the counter has leapt since this process last saw it
     */
    void onCounterRead(Counter counter, boolean afterRewind);

    /** Reports the key's ceiling, which is read with each reservation. */
    void onCeilingRead(Ceiling ceiling);

    /** The ids in memory may be given to another node too, so none of them must be handed out. */
    void discardIds();
}
