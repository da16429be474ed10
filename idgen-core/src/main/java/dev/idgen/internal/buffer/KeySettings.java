package dev.idgen.internal.buffer;

import dev.idgen.internal.source.KeyRange;
import java.time.Duration;

/**
 * The settings of one key, already checked.
 *
 * @param stepIsDefault whether nobody chose the step, so that it may shrink to fit a narrow range
 */
public record KeySettings(
        long step, boolean stepIsDefault, Duration runway, Duration timeout, KeyRange range, long startAbove) {}
