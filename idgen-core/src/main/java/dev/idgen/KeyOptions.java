package dev.idgen;

import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.Keys;
import java.time.Duration;

/**
 * The settings of one key, for {@link IdAllocator.Builder#key}. Immutable: each method returns a changed copy. The
 * builder's methods of the same names give the defaults and limits.
 */
public final class KeyOptions {
    static final KeyOptions DEFAULTS = new KeyOptions(
            CoreSettings.STEP.defaultValue(),
            CoreSettings.RUNWAY.defaultValue(),
            CoreSettings.TIMEOUT.defaultValue(),
            CoreSettings.MAX_VALUE.defaultValue(),
            CoreSettings.START_ABOVE.defaultValue());

    final long step;
    final Duration runway;
    final Duration timeout;
    final long maxValue;
    final long startAbove;

    private KeyOptions(long step, Duration runway, Duration timeout, long maxValue, long startAbove) {
        this.step = step;
        this.runway = runway;
        this.timeout = timeout;
        this.maxValue = maxValue;
        this.startAbove = startAbove;
    }

    public KeyOptions step(long ids) {
        return new KeyOptions(CoreSettings.STEP.check(ids), runway, timeout, maxValue, startAbove);
    }

    public KeyOptions runway(Duration time) {
        return new KeyOptions(step, CoreSettings.RUNWAY.check(time), timeout, maxValue, startAbove);
    }

    public KeyOptions timeout(Duration time) {
        return new KeyOptions(step, runway, CoreSettings.TIMEOUT.check(time), maxValue, startAbove);
    }

    public KeyOptions maxValue(long id) {
        return new KeyOptions(step, runway, timeout, CoreSettings.MAX_VALUE.check(id), startAbove);
    }

    /** As if {@link IdSequence#startAbove} were called before the key's first use. */
    public KeyOptions startAbove(long id) {
        return new KeyOptions(step, runway, timeout, maxValue, CoreSettings.START_ABOVE.check(id));
    }

    void requireRoom(String key) {
        if (startAbove >= maxValue) {
            throw new IllegalArgumentException("The key " + Keys.quote(key) + " would have no ids: its startAbove is "
                    + startAbove + " and its maxValue is " + maxValue + ".");
        }
    }
}
