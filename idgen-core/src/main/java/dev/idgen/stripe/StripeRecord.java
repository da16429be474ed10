package dev.idgen.stripe;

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
 * @param roster each stripe's random label, by place. A scale-out only appends, so two rosters are of one set if one
 *     starts with the other. A store that is alone in its roster behaves like one without a record.
 * @param from how many of the roster's stripes were in use before its last change; 0 if that was the set's first start
 */
record StripeRecord(List<String> roster, int place, int from, Phase phase) {
    /** As many labels as fit in a description. */
    static final int MOST_STRIPES = 16;

    private static final Pattern FORMAT = Pattern.compile(
            "idgen-stripe/1 (joining|moving|ready) from=(\\d{1,2}) ([0-9a-f]{12}(?:,[0-9a-f]{12}){0,15})");

    enum Phase {
        /** This store has agreed to the roster; others may not have. */
        JOINING,
        /** Every store of the roster has agreed, and keys may be moving to its stride. */
        MOVING,
        /** Every key on every store has the roster's stride. */
        READY
    }

    static StripeRecord newLabel() {
        String label = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
        return new StripeRecord(List.of(label.substring(4)), 0, 0, Phase.READY);
    }

    static @Nullable StripeRecord readFrom(SegmentStore store) {
        return parse(store.read(Set.of(Keys.STRIPE)).get(Keys.STRIPE), store);
    }

    static @Nullable StripeRecord parse(@Nullable Counter stored, SegmentStore store) {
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

    Counter replacing(@Nullable Counter stored) {
        String text = "idgen-stripe/1 " + phase.name().toLowerCase(Locale.ROOT) + " from=" + from + " "
                + String.join(",", roster);
        return new Counter(stored == null ? 1 : stored.maxId() + 1, 0, 1, stride(), place, 0, text);
    }

    private int stride() {
        return isReady() ? size() : -size();
    }

    int size() {
        return roster.size();
    }

    String label() {
        return roster.get(place);
    }

    boolean isReady() {
        return phase == Phase.READY;
    }

    boolean isInASet() {
        return size() > 1;
    }

    /** The part of the roster that all of its stripes are known to have had in their own records. */
    List<String> agreed() {
        return phase == Phase.JOINING ? roster.subList(0, from == 1 ? 0 : from) : roster;
    }

    boolean isOfSet(List<String> other) {
        int shared = Math.min(size(), other.size());
        return roster.subList(0, shared).equals(other.subList(0, shared));
    }
}
