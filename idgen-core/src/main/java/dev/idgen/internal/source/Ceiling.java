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

    /** Whether the hole has no ids at all, which is how a node marks a takeover that the store has set back. */
    public boolean isClosed() {
        return above == upTo;
    }

    /** An empty hole above this ceiling's ids. Like each step of a takeover, it starts higher than the one before. */
    Ceiling closed() {
        long end = isLifted() ? above + 1 : upTo;
        return new Ceiling(end, end);
    }

    /**
     * Whether this record is older than one that the store has had. That does not matter if neither has a hole: the old
     * writers are gone, and the counter leaps as after any other loss.
     */
    boolean hasLost(Ceiling known) {
        return above < known.above && !(isLifted() && known.isLifted());
    }

    /** How much of the hole a counter at {@code value} has used, from 0 to 1. */
    public double shareUsed(long value) {
        return isClosed() || value >= upTo ? 1 : Math.max(0, value - above) / (double) (upTo - above);
    }

    /** The failure of a key that needs an id beyond {@code value}, which the hole does not have. */
    public StoreSetupException refusal(String key, long value) {
        String cure = "Run \"idgen takeover start " + key + "\", with the table and options of the first start.";
        if (isClosed()) {
            return new StoreSetupException(
                    Kind.UNUSABLE_KEY,
                    "\"" + key + "\" gives no ids: a restore or a failover has undone a step of its takeover, so old"
                            + " writers may get the same ones.",
                    cure,
                    null);
        }
        return new StoreSetupException(
                Kind.UNUSABLE_KEY,
                "\"" + key + "\" cannot continue above " + value + ": it is in a takeover, and the ids above " + upTo
                        + " belong to the old generator.",
                cure + " If the key has a start value that high, remove it instead.",
                null);
    }
}
