package dev.idgen.cli.stored;

import dev.idgen.Counter;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.source.Ceiling;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the last start of a key's takeover chose. Nodes never read it. It ties the key to one table, and lets a later
 * run complete an interrupted start, when the generator no longer shows where it has come from.
 *
 * @param table its qualified name, or the hash of one that is too long for the record
 * @param sequence the old generator as it stands in SQL; empty for AUTO_INCREMENT
 */
public record TakeoverPlan(Ceiling hole, String table, String sequence) {
    public static final String PREFIX = Keys.OWN_PREFIX + "takeover:";

    private static final Pattern FORMAT =
            Pattern.compile("idgen-takeover/1 above=(\\d{1,19}) upTo=(\\d{1,19}) table=(.+) sequence=(.*)");
    private static final int ROOM_FOR_NAMES = 170;

    public static TakeoverPlan of(Ceiling hole, String table, String sequence) {
        boolean fits = table.length() + sequence.length() <= ROOM_FOR_NAMES;
        return new TakeoverPlan(hole, fits ? table : Keys.hash(table), sequence);
    }

    public static String nameFor(String key) {
        return PREFIX + Keys.hash(key);
    }

    public static Optional<TakeoverPlan> parse(@Nullable Counter stored) {
        Matcher text = FORMAT.matcher(stored == null ? "" : stored.description());
        if (!text.matches()) {
            return Optional.empty();
        }
        Ceiling hole = new Ceiling(Long.parseLong(text.group(1)), Long.parseLong(text.group(2)));
        return Optional.of(new TakeoverPlan(hole, text.group(3), text.group(4)));
    }

    public boolean isFor(String otherTable) {
        return table.equals(otherTable) || table.equals(Keys.hash(otherTable));
    }

    public Counter replacing(@Nullable Counter stored) {
        String text = "idgen-takeover/1 above=" + hole.above() + " upTo=" + hole.upTo() + " table=" + table
                + " sequence=" + sequence;
        return new Counter(stored == null ? 1 : stored.maxId() + 1, 0, 1, 0, 0, 0, text);
    }
}
