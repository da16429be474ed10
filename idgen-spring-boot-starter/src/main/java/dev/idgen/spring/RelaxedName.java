package dev.idgen.spring;

import dev.idgen.internal.config.Keys;
import dev.idgen.internal.config.Setting;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A property's name in idgen's one spelling. Spring's own relaxed names would not do for keys and table patterns: they
 * drop characters such as {@code *}, and take {@code order_items} and {@code orderitems} for the same.
 *
 * @param itemPrefix for one item of a list or map, what stands before its value; null for a whole value
 */
record RelaxedName(String name, @Nullable String itemPrefix) {
    private static final String PREFIX = "idgen.";
    private static final Pattern KEY_OPTION = Pattern.compile(
            "(?i)idgen\\.keys(?:\\.?\\[(.+)]|\\.(.+?))\\.(step|runway|timeout|max[-_.]?value|start[-_.]?above)");
    private static final Pattern NUMBER_OPTION =
            Pattern.compile("(?i)idgen\\.formats\\.([a-z][\\w.-]*)\\.(format|zone|step)");
    private static final Pattern TABLE_FORMAT_OPTION =
            Pattern.compile("(?i)idgen\\.mybatis\\.formats(?:\\.?\\[(.+)]|\\.(.+))\\.(format|zone|step)");
    private static final Pattern WORD_BREAK = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|[_.]");
    private static final Pattern STRIPE_OPTION =
            Pattern.compile("(?i)idgen\\.stripes(?:\\[(\\d{1,4})]|\\.(\\d{1,4}))\\.(.+)");
    private static final Pattern ITEM = Pattern.compile("([^.]+\\.[^.]+\\.[^.\\[]+)(?:\\.?\\[(.+)]|\\.(.+))");
    private static final Pattern LIST_ITEM_VARIABLE = Pattern.compile("(.+)\\.(\\d+)");
    private static final Pattern NOT_ALPHANUMERIC = Pattern.compile("[^a-z0-9]");
    private static final List<String> STRIPE_OPTIONS = List.of("url", "username", "password", "table", "hash");
    private static final List<String> KEY_OPTIONS = List.of("step", "runway", "timeout", "max-value", "start-above");

    /** Empty if the name is none of idgen's. */
    static Optional<RelaxedName> ofProperty(String name) {
        return known(name)
                .map(setting -> whole(setting.name()))
                .or(() -> keyOption(name, "."))
                .or(() -> tableFormatOption(name, "."))
                .or(() -> stripeOption(name))
                .or(() -> numberOption(name))
                .or(() -> item(ITEM.matcher(name)));
    }

    /** Empty if the environment variable is none of idgen's. */
    static Optional<RelaxedName> ofVariable(String variable) {
        String name = variable.toLowerCase(Locale.ROOT).replace('_', '.').replaceFirst("\\.$", "");
        Matcher item = LIST_ITEM_VARIABLE.matcher(name);
        return known(name)
                .map(setting -> whole(setting.name()))
                .or(() -> keyOption(name, "_"))
                .or(() -> tableFormatOption(name, "_"))
                .or(() -> stripeOption(name))
                .or(() -> numberOption(name))
                .or(() -> item.matches() ? item(item.group(1), item.group(2)) : Optional.empty());
    }

    /** Whether it is one of the starter's names that have a part of the user's choosing. */
    static boolean isPatterned(String name) {
        return numberOption(name)
                .or(() -> stripeOption(name))
                .or(() -> tableFormatOption(name, "."))
                .isPresent();
    }

    static RelaxedName whole(String name) {
        return new RelaxedName(name, null);
    }

    private static Optional<Setting<?>> known(String name) {
        return StarterSettings.ALL.stream()
                .filter(setting -> isSame(setting.name(), name))
                .findFirst();
    }

    /** @param dot what a dot inside the key stands for */
    private static Optional<RelaxedName> keyOption(String name, String dot) {
        Matcher parts = KEY_OPTION.matcher(name);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String key = Keys.normalize(either(parts, 1, 2).replace(".", dot));
        return KEY_OPTIONS.stream()
                .filter(option -> isSame(option, parts.group(3)))
                .findFirst()
                .map(option -> whole(PREFIX + "keys." + key + "." + option));
    }

    private static Optional<RelaxedName> tableFormatOption(String name, String dot) {
        return Optional.of(TABLE_FORMAT_OPTION.matcher(name))
                .filter(Matcher::matches)
                .map(parts -> either(parts, 1, 2).replace(".", dot) + "." + parts.group(3))
                .map(rest -> whole(StarterSettings.MYBATIS + "formats." + rest.toLowerCase(Locale.ROOT)));
    }

    private static Optional<RelaxedName> numberOption(String name) {
        return Optional.of(NUMBER_OPTION.matcher(name))
                .filter(Matcher::matches)
                .map(parts -> WORD_BREAK.matcher(parts.group(1)).replaceAll("-") + "." + parts.group(2))
                .map(rest -> whole(StarterSettings.FORMATS + rest.toLowerCase(Locale.ROOT)));
    }

    private static Optional<RelaxedName> stripeOption(String name) {
        Matcher parts = STRIPE_OPTION.matcher(name);
        return STRIPE_OPTIONS.stream()
                .filter(option -> parts.matches() && isSame(option, parts.group(3)))
                .findFirst()
                .map(option ->
                        whole(StarterSettings.STRIPES + "[" + Integer.parseInt(either(parts, 1, 2)) + "]." + option));
    }

    private static Optional<RelaxedName> item(Matcher parts) {
        return parts.matches() ? item(parts.group(1), either(parts, 2, 3)) : Optional.empty();
    }

    private static Optional<RelaxedName> item(String collection, String indexOrKey) {
        boolean isIndex = indexOrKey.chars().allMatch(Character::isDigit);
        return known(collection)
                .filter(setting ->
                        isIndex ? setting.defaultValue() instanceof List : setting.equals(StarterSettings.TABLE_KEYS))
                .map(setting -> new RelaxedName(setting.name(), isIndex ? "" : indexOrKey + "="));
    }

    private static String either(Matcher parts, int bracketed, int plain) {
        return parts.group(parts.group(bracketed) == null ? plain : bracketed);
    }

    private static boolean isSame(String one, String other) {
        return letters(one).equals(letters(other));
    }

    private static String letters(String name) {
        return NOT_ALPHANUMERIC.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
    }
}
