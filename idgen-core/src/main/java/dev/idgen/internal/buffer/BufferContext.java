package dev.idgen.internal.buffer;

import dev.idgen.internal.runtime.AllocatorRuntime;
import dev.idgen.internal.source.SegmentSource;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the keys of one allocator share.
 *
 * @param startValues null unless the application has given a function for them
 */
public record BufferContext(
        SegmentSource source,
        AllocatorRuntime runtime,
        WaitPolicy waits,
        Duration firstTimeout,
        @Nullable StartValueFetcher startValues) {}
