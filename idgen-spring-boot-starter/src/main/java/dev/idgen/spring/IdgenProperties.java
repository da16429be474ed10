package dev.idgen.spring;

import dev.idgen.internal.config.Setting;
import dev.idgen.internal.config.Settings;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.springframework.core.env.ConfigurableEnvironment;

/** The application's {@code idgen.*} properties, checked. */
final class IdgenProperties {
    private final Map<String, String> values;
    private final Settings settings;

    private IdgenProperties(Map<String, String> values) {
        this.values = values;
        this.settings = parse(values);
    }

    private static Settings parse(Map<String, String> values) {
        return Settings.parse(values, StarterSettings.ALL, RelaxedName::isPatterned);
    }

    static IdgenProperties of(ConfigurableEnvironment environment) {
        return SetupMistake.checking(() -> new IdgenProperties(PropertyReader.read(environment)));
    }

    Settings settings() {
        return settings;
    }

    Settings settingsWith(Setting<?> setting, String value) {
        Map<String, String> changed = new TreeMap<>(values);
        changed.put(setting.name(), value);
        return parse(changed);
    }

    /** The properties whose names start with one of {@code prefixes}, with their whole names and unchanged text. */
    Map<String, String> under(String... prefixes) {
        Map<String, String> found = new TreeMap<>(values);
        found.keySet().removeIf(name -> Arrays.stream(prefixes).noneMatch(name::startsWith));
        return found;
    }

    /** @param reason completes "... would have no effect beside" */
    static void refuseIdle(Set<String> names, String reason) {
        if (!names.isEmpty()) {
            throw new SetupMistake(
                    String.join(", ", names) + " would have no effect beside " + reason + ".",
                    "Remove one or the other.");
        }
    }
}
