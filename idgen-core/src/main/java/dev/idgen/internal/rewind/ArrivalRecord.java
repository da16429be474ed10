package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.internal.config.Keys;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * When the counters last moved to one server. Each server has a record of its own, because masters that write the same
 * row overwrite each other, or stop replicating. This is stored data, and times are in epoch milliseconds.
 *
 * @param generation the one that the move started
 * @param waits how many recent moves to this server had to wait for another server to fall silent
 * @param waitingSince when nodes began to wait for that, or 0
 * @param inUseUntil a promise to other servers' nodes: while nodes here are refused, they keep this in the future
 * @param others the {@linkplain #shortName short names} of the servers that had the counters before
 */
record ArrivalRecord(int generation, long arrived, int waits, long waitingSince, long inUseUntil, List<String> others) {
    static final ArrivalRecord NONE = new ArrivalRecord(0, 0, 0, 0, 0, List.of());
    static final Duration RECENT = Duration.ofHours(1);

    private static final Pattern SHORT_NAME = Pattern.compile("[0-9a-f]{8}");
    private static final Pattern FORMAT = Pattern.compile("idgen-arrival/1 generation=(\\d{1,7}) arrived=(\\d{1,18})"
            + " waits=(\\d{1,7}) waiting=(\\d{1,18}) until=(\\d{1,18}) others=([0-9a-f,]*)");

    /** The start of a {@link ServerRecord#server}, so that several fit into a description. */
    static String shortName(String serverHash) {
        return serverHash.substring(0, Math.min(8, serverHash.length()));
    }

    static String nameFor(String shortName) {
        return Keys.ARRIVAL_PREFIX + shortName;
    }

    /** A record that cannot be read counts as missing. The next move writes it anew. */
    static ArrivalRecord parse(@Nullable Counter stored) {
        Matcher text = FORMAT.matcher(stored == null ? "" : stored.description());
        if (!text.matches()) {
            return NONE;
        }
        return new ArrivalRecord(
                Integer.parseInt(text.group(1)),
                Long.parseLong(text.group(2)),
                Integer.parseInt(text.group(3)),
                Long.parseLong(text.group(4)),
                Long.parseLong(text.group(5)),
                SHORT_NAME
                        .matcher(text.group(6))
                        .results()
                        .map(MatchResult::group)
                        .toList());
    }

    Counter replacing(@Nullable Counter stored) {
        String text = "idgen-arrival/1 generation=" + generation + " arrived=" + arrived + " waits=" + waits
                + " waiting=" + waitingSince + " until=" + inUseUntil + " others=" + String.join(",", others);
        return RecordRow.replacing(stored, text);
    }

    boolean isRecent(long now) {
        return now - Math.max(arrived, inUseUntil) < RECENT.toMillis();
    }

    boolean hasRefused() {
        return inUseUntil > 0;
    }

    ArrivalRecord refusing(long since, long until) {
        return new ArrivalRecord(generation, arrived, waits, since, Math.max(inUseUntil, until), others);
    }

    /** The record after another move to this server. */
    ArrivalRecord next(int newGeneration, List<String> newOthers, long now) {
        ArrivalRecord last = isRecent(now) ? this : NONE;
        int newWaits = last.waits + (last.waitingSince > 0 ? 1 : 0);
        return new ArrivalRecord(newGeneration, now, newWaits, 0, Math.min(last.inUseUntil, now), newOthers);
    }
}
