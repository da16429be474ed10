package dev.idgen;

import dev.idgen.internal.buffer.KeySettings;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.source.KeyRange;
import java.time.Duration;

/**
 * The settings of one key, for {@link IdAllocator.Builder#key}. Immutable: each method returns a changed copy. The
 * builder's methods of the same names give the defaults and limits.
 */
public final class KeyOptions {
    static final KeyOptions DEFAULTS = new KeyOptions(
            CoreSettings.STEP.defaultValue(),
            true,
            CoreSettings.RUNWAY.defaultValue(),
            CoreSettings.TIMEOUT.defaultValue(),
            new KeyRange(CoreSettings.MAX_VALUE.defaultValue()),
            CoreSettings.START_ABOVE.defaultValue());

    private final KeySettings values;

    private KeyOptions(
            long step, boolean stepIsDefault, Duration runway, Duration timeout, KeyRange range, long startAbove) {
        this.values = new KeySettings(step, stepIsDefault, runway, timeout, range, startAbove);
    }

    public KeyOptions step(long ids) {
        return step(CoreSettings.STEP.check(ids), false);
    }

    KeyOptions step(long ids, boolean isDefault) {
        return new KeyOptions(ids, isDefault, values.runway(), values.timeout(), values.range(), values.startAbove());
    }

    public KeyOptions runway(Duration time) {
        CoreSettings.RUNWAY.check(time);
        return new KeyOptions(
                values.step(), values.stepIsDefault(), time, values.timeout(), values.range(), values.startAbove());
    }

    public KeyOptions timeout(Duration time) {
        CoreSettings.TIMEOUT.check(time);
        return new KeyOptions(
                values.step(), values.stepIsDefault(), values.runway(), time, values.range(), values.startAbove());
    }

    /** Replaces the builder's value. As with {@link IdSequence#limitTo}, segments and leaps are sized for it. */
    public KeyOptions maxValue(long id) {
        return range(new KeyRange(CoreSettings.MAX_VALUE.check(id)).stated());
    }

    KeyOptions range(KeyRange range) {
        return new KeyOptions(
                values.step(), values.stepIsDefault(), values.runway(), values.timeout(), range, values.startAbove());
    }

    /** As if {@link IdSequence#startAbove} were called before the key's first use. */
    public KeyOptions startAbove(long id) {
        CoreSettings.START_ABOVE.check(id);
        return new KeyOptions(
                values.step(), values.stepIsDefault(), values.runway(), values.timeout(), values.range(), id);
    }

    KeySettings settings() {
        return values;
    }

    void requireRoom(String key) {
        if (values.startAbove() >= values.range().limit()) {
            throw new IllegalArgumentException(
                    "The key " + Keys.quote(key) + " would have no ids: its startAbove is " + values.startAbove()
                            + " and its maxValue is " + values.range().limit() + ".");
        }
    }
}
