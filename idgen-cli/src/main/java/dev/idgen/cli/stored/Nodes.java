package dev.idgen.cli.stored;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.rewind.NodeInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The processes that use one store. Each writes the time into its witness now and then, and removes it on closing. */
public final class Nodes {
    /** For a node of 0.2.0, which does not record its check interval: twelve polls at the default one. */
    private static final Duration USUALLY_SILENT_AFTER = Duration.ofMinutes(1);

    private static final Duration LONGEST_CHECK_INTERVAL = Duration.ofDays(1);
    private static final int MOST_LISTED = 1000;

    /** One process. Its {@code info} is empty if it has idgen 0.2.0. */
    public record Node(String id, Instant lastSeen, Optional<NodeInfo> info) {}

    private final Instant now = Instant.now();
    private final List<Node> listed = new ArrayList<>();
    private long living;
    private long silent;
    private boolean anySeenJustNow;
    private @Nullable Node maybeRunning;

    private Nodes() {}

    public static Nodes of(SegmentStore store) {
        Nodes nodes = new Nodes();
        Records.forEach(store, Keys.WITNESS_PREFIX, nodes::add);
        return nodes;
    }

    private void add(String name, Counter witness) {
        Node node = new Node(
                name.substring(Keys.WITNESS_PREFIX.length()),
                Instant.ofEpochMilli(witness.maxId()),
                NodeInfo.parse(witness));
        Optional<Duration> silentAfter = node.info.map(NodeInfo::silentAfter);
        if (!wasSeenWithin(silentAfter.orElse(USUALLY_SILENT_AFTER), node)) {
            silent++;
        } else if (++living <= MOST_LISTED) {
            listed.add(node);
        }
        anySeenJustNow |= wasSeenWithin(USUALLY_SILENT_AFTER, node);
        if (wasSeenWithin(silentAfter.orElse(LONGEST_CHECK_INTERVAL.plus(USUALLY_SILENT_AFTER)), node)) {
            maybeRunning = node;
        }
    }

    private boolean wasSeenWithin(Duration time, Node node) {
        return !node.lastSeen.isBefore(now.minus(time));
    }

    /** Whether a node has written in the last minute. */
    public boolean anySeenJustNow() {
        return anySeenJustNow;
    }

    /** One of the nodes that would not have had to write since they last did, if there is any. */
    public Optional<Node> maybeRunning() {
        return Optional.ofNullable(maybeRunning);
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
