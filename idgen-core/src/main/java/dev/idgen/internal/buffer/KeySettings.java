package dev.idgen.internal.buffer;

import java.time.Duration;

/**
 * The settings of one key, already checked.
 *
 * @param stepIsDefault whether nobody chose the step, so that it may shrink to fit a narrow range
 */
public record KeySettings(
        long step, boolean stepIsDefault, Duration runway, Duration timeout, long maxValue, long startAbove) {}
