package dev.idgen.hibernate.internal;

import dev.idgen.internal.config.Setting;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** The settings that belong to a factory, whoever built its allocator. They load without Hibernate. */
public final class HibernateSettings {
    private static final Set<String> STRATEGIES = Set.of("AUTO", "IDENTITY", "SEQUENCE", "TABLE");
    // Brackets and quotes too, so that a Collection's toString() and a pasted array are read.
    private static final Pattern SEPARATORS = Pattern.compile("[\\s,;\\[\\]\"']+");

    /** Names of {@code GenerationType} constants. */
    public static final Setting<List<String>> REPLACE = new Setting<>(
            "idgen.hibernate.replace",
            List.of(),
            "none, or any of auto, identity, sequence and table, with commas between them",
            text -> text.equalsIgnoreCase("none") ? List.of() : words(text.toUpperCase(Locale.ROOT)),
            STRATEGIES::containsAll);

    public static final Setting<List<String>> INCLUDE_ENTITIES = entities("idgen.hibernate.include-entities");
    public static final Setting<List<String>> EXCLUDE_ENTITIES = entities("idgen.hibernate.exclude-entities");

    public static final List<Setting<?>> ALL = List.of(REPLACE, INCLUDE_ENTITIES, EXCLUDE_ENTITIES);

    /** Beside {@code idgen.allocator}: the {@code Settings} that it was built from, for the log at start-up. */
    public static final String ALLOCATOR_SETTINGS = "idgen.allocator-settings";

    private HibernateSettings() {}

    private static Setting<List<String>> entities(String name) {
        return new Setting<>(
                name,
                List.of(),
                "entity names or full class names, with commas between them and without wildcards",
                HibernateSettings::words,
                names -> names.stream().noneMatch(each -> each.contains("*")));
    }

    private static List<String> words(String text) {
        return SEPARATORS.splitAsStream(text).filter(word -> !word.isEmpty()).toList();
    }
}
