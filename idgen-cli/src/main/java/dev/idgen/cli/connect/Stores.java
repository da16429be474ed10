package dev.idgen.cli.connect;

import dev.idgen.SegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import java.util.List;

/** The stores that the operator has listed. */
public final class Stores implements AutoCloseable {
    private final List<SegmentStore> listed;
    private final SegmentStore combined;

    Stores(List<SegmentStore> listed) {
        this.listed = listed;
        this.combined = listed.size() == 1 ? listed.get(0) : StripedSegmentStore.of(listed);
    }

    /** Each store by itself, with idgen's own records, and unchecked against the others. */
    public List<SegmentStore> listed() {
        return listed;
    }

    /** The store as a node with this list has it: the only one, or the stripes. */
    public SegmentStore combined() {
        return combined;
    }

    @Override
    public void close() {
        combined.close();
    }

    @Override
    public String toString() {
        return combined.toString();
    }
}
