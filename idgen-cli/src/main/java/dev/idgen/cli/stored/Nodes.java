package dev.idgen.cli.stored;

import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The processes that use one store. Each writes the time into its witness at every poll, and removes it on closing. */
public final class Nodes {
    /** Twelve polls at the default interval, which also allows for clocks that differ. */
    private static final Duration SILENT_AFTER = Duration.ofMinutes(1);

    private static final int MOST_LISTED = 1000;

    public record Node(String id, Instant lastSeen) {}

    private final List<Node> listed = new ArrayList<>();
    private long living;
    private long silent;

    private Nodes() {}

    public static Nodes of(SegmentStore store) {
        Nodes nodes = new Nodes();
        Instant limit = Instant.now().minus(SILENT_AFTER);
        Records.forEach(store, Keys.WITNESS_PREFIX, (name, witness) -> {
            Instant lastSeen = Instant.ofEpochMilli(witness.maxId());
            if (lastSeen.isBefore(limit)) {
                nodes.silent++;
            } else if (++nodes.living <= MOST_LISTED) {
                nodes.listed.add(new Node(name.substring(Keys.WITNESS_PREFIX.length()), lastSeen));
            }
        });
        return nodes;
    }

    public long living() {
        return living;
    }

    /** Those that were killed, or are cut off from the store. */
    public long silent() {
        return silent;
    }

    /** The first thousand of the living. */
    public List<Node> listed() {
        return listed;
    }
}
