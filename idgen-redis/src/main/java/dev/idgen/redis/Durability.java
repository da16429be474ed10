package dev.idgen.redis;

import dev.idgen.StoreSetupException;
import dev.idgen.redis.internal.RedisSettings;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The settings without which Redis forgets writes that it has confirmed. */
final class Durability {
    private record RequiredSetting(String name, String wanted, Predicate<String> allows) {
        static RequiredSetting exactly(String name, String wanted) {
            return new RequiredSetting(name, wanted, wanted::equals);
        }
    }

    private static final List<RequiredSetting> RULES = List.of(
            RequiredSetting.exactly("appendonly", "yes"),
            RequiredSetting.exactly("appendfsync", "always"),
            RequiredSetting.exactly("no-appendfsync-on-rewrite", "no"),
            // The volatile policies evict only keys that expire, which the hash never does.
            new RequiredSetting(
                    "maxmemory-policy",
                    "noeviction",
                    policy -> policy.equals("noeviction") || policy.startsWith("volatile-")));

    private Durability() {}

    /** @param assumed whether the user vouches for settings that the server hides */
    static void require(RedisCommands<String, String> redis, String store, boolean assumed) {
        List<String> wrong = new ArrayList<>();
        List<String> fixes = new ArrayList<>();
        List<String> hidden = new ArrayList<>();
        for (RequiredSetting rule : RULES) {
            String value = valueOf(rule.name(), redis);
            if (value == null) {
                hidden.add(rule.name() + " " + rule.wanted());
            } else if (!rule.allows().test(value)) {
                wrong.add(rule.name() + " " + value);
                fixes.add(rule.name() + " " + rule.wanted());
            }
        }
        if (!wrong.isEmpty()) {
            throw new StoreSetupException(
                    "The server of " + store + " can forget counters, which would repeat ids: it has "
                            + String.join(", ", wrong) + ".",
                    "Set " + String.join(", ", fixes) + " in its redis.conf.",
                    null);
        }
        if (!hidden.isEmpty() && !assumed) {
            throw new StoreSetupException(
                    "The server of " + store + " hides its settings, so idgen cannot tell that it has "
                            + String.join(", ", hidden) + ".",
                    "Allow CONFIG GET or, if the service never loses a confirmed write, set "
                            + RedisSettings.ASSUME_DURABLE.name() + " to true.",
                    null);
        }
    }

    /** Null if the server hides the setting. */
    static @Nullable String valueOf(String name, RedisCommands<String, String> redis) {
        return RedisErrors.unlessHidden(() -> redis.configGet(name).get(name));
    }
}
