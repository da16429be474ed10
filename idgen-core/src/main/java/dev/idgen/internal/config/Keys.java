package dev.idgen.internal.config;

import dev.idgen.SegmentStore;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names in a store: users' keys, and idgen's own records beside them. */
public final class Keys {
    public static final int LONGEST = 128;
    public static final String OWN_PREFIX = "idgen:";
    public static final String WITNESS_PREFIX = OWN_PREFIX + "witness:";

    public static final String GROWTH_PREFIX = OWN_PREFIX + "growth:";
    public static final String DEMAND_PREFIX = OWN_PREFIX + "demand:";
    public static final String ARRIVAL_PREFIX = OWN_PREFIX + "arrival:";
    public static final String DEPARTURE_PREFIX = OWN_PREFIX + "departure:";
    public static final String COPY_PREFIX = OWN_PREFIX + "copy:";
    public static final String CEILING_PREFIX = OWN_PREFIX + "ceiling:";

    /** The record of the server that last wrote the counters. */
    public static final String SERVER = OWN_PREFIX + "server";

    /** The record of when the counters' table was created. */
    public static final String TABLE = OWN_PREFIX + "table";

    /** A stripe's record. New counters copy its stride and residue; while its stride is not positive, they wait. */
    public static final String STRIPE = OWN_PREFIX + "stripe";

    /** Databases disagree on these, and they could forge lines in a log. */
    private static final Pattern UNSTORABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private static final Pattern LAST_NAME =
            Pattern.compile("(?:\"([^\"]+)\"|`([^`]+)`|\\[([^\\[\\]]+)]|([^.\"`\\[\\]]+))$");

    private Keys() {}

    /** The form in which idgen stores a key. */
    public static String normalize(String key) {
        return check(Objects.requireNonNull(key, "key").toLowerCase(Locale.ROOT));
    }

    /** The key's name in that store. Another generator's table keeps its letter case, and may have keys that differ only in that. */
    public static String nameIn(SegmentStore store, String key) {
        return store.isForeign() ? check(key) : normalize(key);
    }

    /** What {@link #nameIn} may give, for a look-up without the store: first the key's own letter case. Never throws. */
    public static List<String> possibleNames(String key) {
        return List.of(key.strip(), key.strip().toLowerCase(Locale.ROOT));
    }

    /** The key in its own letter case. Stripped, because some databases ignore trailing spaces and others don't. */
    public static String check(String key) {
        String name = Objects.requireNonNull(key, "key").strip();
        if (name.isEmpty() || name.length() > LONGEST) {
            throw new IllegalArgumentException(
                    "A key has 1 to " + LONGEST + " characters, but " + quote(name) + " has " + name.length() + ".");
        }
        if (UNSTORABLE.matcher(name).find()) {
            throw new IllegalArgumentException(
                    "The key " + quote(name) + " holds a control character or half a surrogate pair.");
        }
        if (isOwn(name)) {
            throw new IllegalArgumentException(
                    "The key " + quote(name) + " starts with \"" + OWN_PREFIX + "\", which idgen keeps for itself.");
        }
        return name;
    }

    /** A table's key: its name without schema or quotes, in lower case. */
    public static String ofTable(String table) {
        Matcher name = LAST_NAME.matcher(table.strip());
        if (!name.find()) {
            throw new IllegalArgumentException(quote(table) + " is not a table's name.");
        }
        int group = 1;
        while (name.group(group) == null) {
            group++;
        }
        return normalize(name.group(group));
    }

    /** Matches the names that {@code pattern} stands for, where {@code *} is any text and {@code ?} one character. */
    public static Pattern withWildcards(String pattern) {
        return Pattern.compile(Pattern.quote(pattern).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"));
    }

    /** Stands for text of any length, such as a key, in idgen's own records. It is stored, so it must never change. */
    public static String hash(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
    }

    public static boolean isOwn(String name) {
        return name.startsWith(OWN_PREFIX);
    }

    /** Users' text for a message: on one line, and cut short. */
    public static String quote(String text) {
        String shown = text.length() > 60 ? text.substring(0, 60) + "..." : text;
        return '"' + UNSTORABLE.matcher(shown).replaceAll("?") + '"';
    }
}
