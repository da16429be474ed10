package dev.idgen.redis.internal;

import dev.idgen.internal.config.Setting;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** The defaults and limits of the Redis store. The URI is not among them, because a refusal shows its value. */
public final class RedisSettings {
    public static final Setting<String> HASH = new Setting<>(
            "idgen.redis.hash",
            "idgen:counters",
            "a Redis key of 1 to 128 visible ASCII characters",
            text -> text,
            Pattern.compile("\\p{Graph}{1,128}").asMatchPredicate());
    public static final Setting<Duration> COMMAND_TIMEOUT =
            Setting.time("idgen.redis.command-timeout", Duration.ofSeconds(2));
    public static final Setting<Boolean> ASSUME_DURABLE = Setting.flag("idgen.redis.assume-durable", false);

    public static final List<Setting<?>> ALL = List.of(HASH, COMMAND_TIMEOUT, ASSUME_DURABLE);

    private RedisSettings() {}
}
