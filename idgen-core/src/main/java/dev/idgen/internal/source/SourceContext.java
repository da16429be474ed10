package dev.idgen.internal.source;

import dev.idgen.internal.rewind.NodeInfo;
import dev.idgen.internal.runtime.AllocatorRuntime;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;

/**
 * What the sources of one allocator share.
 *
 * @param application the name that operators see, or empty for the program's own
 * @param keys finds a key that the allocator still uses
 * @param listedStores how many stores the allocator draws from
 * @param setSize the number of stripes, as far as the stores have told it
 * @param onRepairAfterScaleOut takes a key's new floor that the other stripes need too
 */
public record SourceContext(
        AllocatorRuntime runtime,
        Duration checkInterval,
        String application,
        Function<String, Optional<SegmentConsumer>> keys,
        int listedStores,
        AtomicInteger setSize,
        ObjLongConsumer<SegmentConsumer> onRepairAfterScaleOut) {

    /** The context of a single store. */
    public SourceContext(
            AllocatorRuntime runtime,
            Duration checkInterval,
            String application,
            Function<String, Optional<SegmentConsumer>> keys) {
        this(runtime, checkInterval, application, keys, 1, new AtomicInteger(1), (key, floor) -> {});
    }

    NodeInfo node() {
        return NodeInfo.ofThisProcess(application, checkInterval);
    }

    public SourceContext forStripes(int count, ObjLongConsumer<SegmentConsumer> raiseOnAllStripes) {
        return new SourceContext(runtime, checkInterval, application, keys, count, setSize, raiseOnAllStripes);
    }
}
