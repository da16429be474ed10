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
 * When the counters last moved to one server, and whether its nodes are refused. Only that server writes it, because
 * masters that write the same row overwrite each other, or stop replicating. This is stored data, and times are in
 * epoch milliseconds.
 *
 * @param generation the one that the move started
 * @param refused when a node here was last refused, or 0. It keeps rising while nodes here wait.
 * @param waitingSince when the present wait for the other servers' silence began, or 0
 * @param heard the latest {@link #changed} that nodes here have read in another server's record
 * @param lag how late that news has come, in milliseconds
 * @param others the {@linkplain #shortName short names} of the servers that had the counters before
 */
record ArrivalRecord(
        int generation, long arrived, long refused, long waitingSince, long heard, long lag, List<String> others) {
    static final ArrivalRecord NONE = new ArrivalRecord(0, 0, 0, 0, 0, 0, List.of());
    static final Duration RECENT = Duration.ofHours(1);

    private static final Pattern SHORT_NAME = Pattern.compile("[0-9a-f]{8}");
    private static final Pattern FORMAT = Pattern.compile("idgen-arrival/1 generation=(\\d{1,7}) arrived=(\\d{1,18})"
            + " refused=(\\d{1,18}) waiting=(\\d{1,18}) heard=(\\d{1,18}) lag=(\\d{1,18}) others=([0-9a-f,]*)");

    /** The start of a {@link ServerRecord#server}, so that several fit into a description. */
    static String shortName(String serverHash) {
        return serverHash.substring(0, Math.min(8, serverHash.length()));
    }

    static String nameFor(String shortName) {
        return Keys.ARRIVAL_PREFIX + shortName;
    }

    /** A record that cannot be read counts as missing. The next move writes it anew. */
    static ArrivalRecord parse(@Nullable Counter stored) {
        Matcher text = RecordRow.matcher(stored, FORMAT);
        if (!text.matches()) {
            return NONE;
        }
        return new ArrivalRecord(
                Integer.parseInt(text.group(1)),
                Long.parseLong(text.group(2)),
                Long.parseLong(text.group(3)),
                Long.parseLong(text.group(4)),
                Long.parseLong(text.group(5)),
                Long.parseLong(text.group(6)),
                SHORT_NAME
                        .matcher(text.group(7))
                        .results()
                        .map(MatchResult::group)
                        .toList());
    }

    Counter replacing(@Nullable Counter stored) {
        String text = "idgen-arrival/1 generation=" + generation + " arrived=" + arrived + " refused=" + refused
                + " waiting=" + waitingSince + " heard=" + heard + " lag=" + lag + " others="
                + String.join(",", others);
        return RecordRow.replacing(stored, text);
    }

    /** The time of the last move or refusal. Each is later than the one before, whatever the nodes' clocks say. */
    long changed() {
        return Math.max(arrived, refused);
    }

    boolean isRecent(long now) {
        return now - changed() < RECENT.toMillis();
    }

    boolean wasRefusedRecently(long now) {
        return now - refused < RECENT.toMillis();
    }

    boolean isWaiting(long now) {
        return waitingSince > 0 && isRecent(now);
    }

    ArrivalRecord afterRefusal(long since, long news, long newLag, long now) {
        return new ArrivalRecord(
                generation, arrived, Math.max(changed() + 1, now), since, Math.max(heard, news), newLag, others);
    }

    /** The record once the nodes here go on without a move, because the counters never left. */
    ArrivalRecord afterWait() {
        return new ArrivalRecord(generation, arrived, refused, 0, heard, 0, others);
    }

    ArrivalRecord afterMove(int newGeneration, long news, List<String> newOthers, long now) {
        long recentRefusal = wasRefusedRecently(now) ? refused : 0;
        return new ArrivalRecord(
                newGeneration, Math.max(changed() + 1, now), recentRefusal, 0, Math.max(heard, news), 0, newOthers);
    }
}
