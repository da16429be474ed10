package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.Keys;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The row of a record whose facts stand in its description. The row's number rises with each change, since a store
 * notices a new description only with a new number.
 */
final class RecordRow {
    private RecordRow() {}

    /** The groups of the row's description. Refuses the store if that does not have the record's format. */
    static MatchResult read(Counter stored, Pattern format, String name, SegmentStore store) {
        Matcher text = format.matcher(stored.description());
        if (!text.matches()) {
            throw new StoreSetupException(
                    "The record \"" + name + "\" in " + store + " was edited, or written by a later idgen: "
                            + Keys.quote(stored.description()) + ".",
                    "Undo the edit, or upgrade idgen.",
                    null);
        }
        return text;
    }

    /** For a record that counts as missing if it cannot be read. A missing row does not match either. */
    static Matcher matcher(@Nullable Counter stored, Pattern format) {
        return format.matcher(stored == null ? "" : stored.description());
    }

    static Counter replacing(@Nullable Counter stored, String description) {
        return replacing(stored, description, Long.MIN_VALUE);
    }

    /** For a record whose number must also be at least {@code least}. */
    static Counter replacing(@Nullable Counter stored, String description, long least) {
        return replacing(stored, description, least, 0);
    }

    /** For a record that also keeps a number where a counter has its token. */
    static Counter replacing(@Nullable Counter stored, String description, long least, long token) {
        return new Counter(Math.max(least, stored == null ? 1 : stored.maxId() + 1), 0, 1, 0, 0, token, description);
    }
}
