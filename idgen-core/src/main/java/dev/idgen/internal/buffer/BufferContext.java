package dev.idgen.internal.buffer;

import dev.idgen.internal.source.SegmentSource;
import java.time.Duration;
import java.util.function.ToLongFunction;

/**
 * What the keys of one allocator share.
 *
 * @param startValues gives the value that a key's ids must exceed; it may block
 */
public record BufferContext(
        SegmentSource source, WaitPolicy waits, Duration firstTimeout, ToLongFunction<String> startValues) {}
