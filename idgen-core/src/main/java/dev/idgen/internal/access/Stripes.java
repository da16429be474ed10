package dev.idgen.internal.access;

import dev.idgen.SegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import java.util.List;

/** Takes a store apart. This is no method of {@link SegmentStore}, since a wrapper that forwarded it would be bypassed. */
public final class Stripes {
    private Stripes() {}

    /** The stripes of a striped store, and otherwise the store itself. */
    public static List<SegmentStore> of(SegmentStore store) {
        return store instanceof StripedSegmentStore striped ? striped.stripes() : List.of(store);
    }
}
