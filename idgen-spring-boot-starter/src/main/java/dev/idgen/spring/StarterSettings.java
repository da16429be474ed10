package dev.idgen.spring;

import dev.idgen.hibernate.internal.HibernateSettings;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.Setting;
import dev.idgen.redis.internal.RedisSettings;
import java.util.List;
import java.util.stream.Stream;

/**
 * Every name under {@code idgen.} that has a fixed spelling. Relaxed binding and the IDE's completion follow from
 * {@link #ALL}; each name has its line in {@code src/main/metadata/descriptions.properties}.
 */
final class StarterSettings {
    static final String FORMATS = "idgen.formats.";
    static final String MYBATIS = "idgen.mybatis.";
    static final String HIBERNATE = "idgen.hibernate.";
    static final String DATA_SOURCE = "idgen.datasource.";
    static final String REDIS = "idgen.redis.";
    static final String STRIPES = "idgen.stripes";

    static final Setting<Boolean> ENABLED = Setting.flag("idgen.enabled", true);
    static final Setting<String> URL = text(DATA_SOURCE + "url");
    static final Setting<String> USERNAME = text(DATA_SOURCE + "username");
    static final Setting<String> PASSWORD = text(DATA_SOURCE + "password");
    static final Setting<String> REDIS_URL = text(REDIS + "url");
    static final Setting<Boolean> ASSIGN_ID = Setting.flag("idgen.mybatis-plus.assign-id", false);
    static final Setting<List<String>> TABLES = list(MYBATIS + "tables");
    static final Setting<List<String>> TABLE_KEYS = list(MYBATIS + "table-keys");

    /** MyBatis's are passed on as text, and its plugin checks them. */
    private static final List<Setting<?>> OWN = List.of(
            ENABLED,
            URL,
            USERNAME,
            PASSWORD,
            REDIS_URL,
            ASSIGN_ID,
            TABLES,
            list(MYBATIS + "exclude-tables"),
            TABLE_KEYS,
            Setting.flag(MYBATIS + "allow-upserts", false));

    static final List<Setting<?>> ALL = Stream.of(CoreSettings.ALL, HibernateSettings.ALL, RedisSettings.ALL, OWN)
            .flatMap(List::stream)
            .toList();

    private StarterSettings() {}

    private static Setting<String> text(String name) {
        return new Setting<>(name, "", "text", text -> text, text -> true);
    }

    private static Setting<List<String>> list(String name) {
        return new Setting<>(name, List.of(), "a list", text -> List.of(text.split(",", -1)), items -> true);
    }
}
