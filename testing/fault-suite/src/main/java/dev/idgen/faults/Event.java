package dev.idgen.faults;

import java.io.Serializable;

/** What a node tells the suite as it happens. A store is named by its position in the node's list. */
sealed interface Event extends Serializable {
    record Started(long at) implements Event {}

    /** The store confirmed that the ids of one residue in {@code (above, upTo]} are this node's. */
    record Reserved(int store, String key, long above, long upTo, int stride, int residue, long began, long ended)
            implements Event {
        boolean covers(long id) {
            return id > above && id <= upTo && id % stride == residue;
        }
    }

    /** The store confirmed a change that left the key's counter with this floor. */
    record Floor(int store, String key, long floor, long began, long ended) implements Event {}

    /** The allocator's timer began a poll, so the one before it is over. */
    record PollBegan(int store, long at) implements Event {}

    record StoreFailed(int store, long at) implements Event {}

    /** A call for ids that threw, or that took longer than the timeout. */
    record SlowOrFailedCall(String key, long began, long ended, boolean failed) implements Event {}

    /** The machine did not run a thread of the node that was due. */
    record Stalled(long began, long ended) implements Event {}

    /** The allocator's own counts since the node started. */
    record Stats(long at, long issued, long rewindsNoticed, long countersRepaired) implements Event {}
}
