package dev.idgen.mybatis.internal.config;

import dev.idgen.internal.config.CounterLocation;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.config.Setting;
import dev.idgen.internal.config.Settings;
import dev.idgen.internal.schema.TableRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The plugin's {@code idgen.*} settings. */
public record MyBatisSettings(Settings settings, CounterLocation counters, TableRules rules) {
    public static final Setting<Boolean> ALLOW_UPSERTS = Setting.flag("idgen.mybatis.allow-upserts", false);

    public static MyBatisSettings parse(Map<?, ?> properties) {
        for (Object name : properties.keySet()) {
            if (!name.toString().strip().toLowerCase(Locale.ROOT).startsWith("idgen.")) {
                throw new IllegalArgumentException("Unknown property " + Keys.quote(name.toString())
                        + " of SegmentIdInterceptor. Its settings begin with \"idgen.\", such as "
                        + TableRules.TABLES.name() + ".");
            }
        }
        List<Setting<?>> own = new ArrayList<>(TableRules.SETTINGS);
        own.add(ALLOW_UPSERTS);
        Settings settings = Settings.parse(
                properties, own, name -> TableRules.reads(name) || CounterLocation.SETTINGS.contains(name));
        CounterLocation counters =
                CounterLocation.from(properties, "create the plugin with new SegmentIdInterceptor(allocator)");
        return new MyBatisSettings(settings, counters, TableRules.parse(properties));
    }

    public MyBatisSettings with(TableRules changed) {
        return new MyBatisSettings(settings, counters, changed);
    }

    public boolean allowsUpserts() {
        return settings.get(ALLOW_UPSERTS);
    }
}
