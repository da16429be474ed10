package dev.idgen.internal.stripe.membership;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.Keys;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a store says of itself under {@link Keys#STRIPE}. This is stored data: every later release must read it.
 *
 * <p>The description is {@code idgen-stripe/1 <phase> from=<n> <label>,<label>,...}. The residue is the store's place,
 * and the stride is the number of labels, negated until the phase is {@code ready}. {@code maxId} only counts changes,
 * so that each alters a number; it, the floor and the step mean nothing, since operators raise those in all rows.
 *
 * @param labels each stripe's random label, by place. A scale-out only appends, so two lists are of one set if one
 *     starts with the other. A store that has only its own label behaves like one without a record.
 * @param from how many of the stripes were in use before the set's last change; 0 if that was the set's first start
 */
public record StripeRecord(List<String> labels, int place, int from, Phase phase) {
    /** As many labels as fit in a description. */
    public static final int MOST_STRIPES = 16;

    private static final Pattern FORMAT = Pattern.compile(
            "idgen-stripe/1 (joining|moving|ready) from=(\\d{1,2}) ([0-9a-f]{12}(?:,[0-9a-f]{12}){0,15})");

    public enum Phase {
        /** This store has agreed to the labels; others may not have. */
        JOINING,
        /** Every store has agreed, and keys may be moving to the new stride. */
        MOVING,
        /** Every key on every store has the new stride. */
        READY
    }

    public static StripeRecord newLabel() {
        String label = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
        return new StripeRecord(List.of(label.substring(4)), 0, 0, Phase.READY);
    }

    public static @Nullable StripeRecord readFrom(SegmentStore store) {
        return parse(store.read(Set.of(Keys.STRIPE)).get(Keys.STRIPE), store);
    }

    public static @Nullable StripeRecord parse(@Nullable Counter stored, SegmentStore store) {
        if (stored == null) {
            return null;
        }
        Matcher text = FORMAT.matcher(stored.description());
        if (text.matches()) {
            StripeRecord record = new StripeRecord(
                    List.of(text.group(3).split(",")),
                    stored.residue(),
                    Integer.parseInt(text.group(2)),
                    Phase.valueOf(text.group(1).toUpperCase(Locale.ROOT)));
            if (stored.stride() == record.stride()
                    && record.from < record.size()
                    && record.place >= 0
                    && record.place < record.size()) {
                return record;
            }
        }
        throw new StoreSetupException(
                "The record \"" + Keys.STRIPE + "\" in " + store + " was edited, or written by a later idgen: "
                        + Keys.quote(stored.description()) + " with stride " + stored.stride() + " and residue "
                        + stored.residue() + ".",
                "Undo the edit, or upgrade idgen.",
                null);
    }

    public Counter replacing(@Nullable Counter stored) {
        String text = "idgen-stripe/1 " + phase.name().toLowerCase(Locale.ROOT) + " from=" + from + " "
                + String.join(",", labels);
        return new Counter(stored == null ? 1 : stored.maxId() + 1, 0, 1, stride(), place, 0, text);
    }

    private int stride() {
        return isReady() ? size() : -size();
    }

    public int size() {
        return labels.size();
    }

    public String label() {
        return labels.get(place);
    }

    public boolean isReady() {
        return phase == Phase.READY;
    }

    public boolean isInASet() {
        return size() > 1;
    }

    /** The labels that all of their stripes are known to have had in their own records. */
    public List<String> agreed() {
        return phase == Phase.JOINING ? labels.subList(0, from == 1 ? 0 : from) : labels;
    }

    boolean isOfSet(List<String> other) {
        int shared = Math.min(size(), other.size());
        return labels.subList(0, shared).equals(other.subList(0, shared));
    }
}
