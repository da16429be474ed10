package dev.idgen.internal.source;

import dev.idgen.Counter;
import dev.idgen.StoreSetupException;
import dev.idgen.StoreSetupException.Kind;
import dev.idgen.internal.config.Keys;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The ids that a key may use while another generator writes the same table. That generator has been moved above
 * {@code upTo}, and idgen counts in the hole below it. Every reservation reads this record, so one write to it starts
 * or ends a takeover for all nodes.
 *
 * <p>This is stored data, so every later release must read it. It is all in the description, because operators raise
 * the numbers of all rows at once.
 *
 * @param above every id must exceed this value
 * @param upTo the largest id; {@link Long#MAX_VALUE} once the ceiling has been lifted
 */
public record Ceiling(long above, long upTo) {
    public static final Ceiling NONE = new Ceiling(0, Long.MAX_VALUE);

    private static final Pattern FORMAT = Pattern.compile("idgen-ceiling/1 above=(\\d{1,19}) upTo=(\\d{1,19}) key=.+");

    public static String nameFor(String key) {
        return Keys.CEILING_PREFIX + Keys.hash(key);
    }

    public static Ceiling parse(@Nullable Counter stored) {
        if (stored == null) {
            return NONE;
        }
        Matcher text = FORMAT.matcher(stored.description());
        if (!text.matches()) {
            throw new StoreSetupException(
                    Kind.UNUSABLE_KEY,
                    "The record of a takeover was edited, or written by a later idgen: "
                            + Keys.quote(stored.description()) + ".",
                    "Undo the edit, or upgrade idgen.",
                    null);
        }
        return new Ceiling(Long.parseLong(text.group(1)), Long.parseLong(text.group(2)));
    }

    /** The row's number rises with each change, since a store notices a new description only with a new number. */
    public Counter replacing(@Nullable Counter stored, String key) {
        String text = "idgen-ceiling/1 above=" + above + " upTo=" + upTo + " key=" + key;
        return new Counter(stored == null ? 1 : stored.maxId() + 1, 0, 1, 0, 0, 0, text);
    }

    public boolean isLifted() {
        return upTo == Long.MAX_VALUE;
    }

    /** How much of the hole a counter at {@code value} has used, from 0 to 1. */
    public double shareUsed(long value) {
        return Math.max(0, value - above) / (double) (upTo - above);
    }

    /** The failure of a key that needs an id beyond {@code value}, which the hole does not have. */
    public StoreSetupException refusal(String key, long value) {
        return new StoreSetupException(
                Kind.UNUSABLE_KEY,
                "\"" + key + "\" cannot continue above " + value + ": it is in a takeover, and the ids above " + upTo
                        + " belong to the old generator.",
                "Stop the old writers and finish the takeover, or remove a start value that is too high.",
                null);
    }
}
