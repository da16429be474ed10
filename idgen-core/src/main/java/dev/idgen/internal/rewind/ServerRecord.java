package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Server;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.Keys;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a store keeps under {@link Keys#SERVER}: which server last wrote the counters, and how often they may have lost
 * changes. This is stored data, so every later release must read it. It is all in the description, because operators
 * raise the numbers of all rows at once.
 *
 * @param generation rises each time that changes may have been lost. Each counter notes the generation in which it was
 *     last changed, and leaps when it is behind.
 * @param since when the generation began, in epoch milliseconds
 * @param written when the record last changed, likewise
 * @param server a hash of the server's id
 * @param run a hash of the server's run, if its commits have not always been durable in that run
 */
public record ServerRecord(int generation, long since, long written, String server, String run) {
    private static final String NONE = "-";

    /** Stands in where no record is stored. */
    public static final ServerRecord BLANK = new ServerRecord(0, 0, 0, NONE, NONE);

    /** A missing counter may be a new key's or a lost one. For this long after a loss, it is taken to be lost. */
    private static final Duration MISSING_COUNTS_AS_LOST = Duration.ofHours(1);

    private static final Pattern FORMAT = Pattern.compile(
            "idgen-server/1 generation=(\\d{1,7}) since=(\\d{1,18}) written=(\\d{1,18}) server=(\\S+) run=(\\S+)");

    public static ServerRecord parse(@Nullable Counter stored, SegmentStore store) {
        if (stored == null) {
            return BLANK;
        }
        Matcher text = FORMAT.matcher(stored.description());
        if (!text.matches()) {
            throw new StoreSetupException(
                    "The record \"" + Keys.SERVER + "\" in " + store + " was edited, or written by a later idgen: "
                            + Keys.quote(stored.description()) + ".",
                    "Undo the edit, or upgrade idgen.",
                    null);
        }
        return new ServerRecord(
                Integer.parseInt(text.group(1)),
                Long.parseLong(text.group(2)),
                Long.parseLong(text.group(3)),
                text.group(4),
                text.group(5));
    }

    /** The row's number rises with each change, since a store notices a new description only with a new number. */
    Counter replacing(@Nullable Counter stored) {
        String text = "idgen-server/1 generation=" + generation + " since=" + since + " written=" + written + " server="
                + server + " run=" + run;
        return new Counter(Math.max(written, stored == null ? 1 : stored.maxId() + 1), 0, 1, 0, 0, 0, text);
    }

    /**
     * What this record must become, now that {@code answering} has the counters. If nothing must change, the result
     * equals this record.
     *
     * @param leastGeneration what the process itself knows the generation to be at least
     */
    public ServerRecord on(Optional<Server> answering, int leastGeneration, long now) {
        String newServer = answering.map(it -> Keys.hash(it.id())).orElse(server);
        String newRun = answering.map(it -> Keys.hash(it.run())).orElse(run);
        boolean moved = !server.equals(NONE) && !server.equals(newServer);
        boolean restartedWithLosses = !run.equals(NONE) && !run.equals(newRun);
        boolean mayHaveLost = moved || restartedWithLosses;
        boolean durable = answering.map(it -> it.flushDelay().isZero()).orElse(true);

        int newGeneration = Math.max(leastGeneration, mayHaveLost ? generation + 1 : generation);
        String riskyRun = !durable ? newRun : mayHaveLost ? NONE : run;
        boolean unchanged =
                written != 0 && newGeneration == generation && newServer.equals(server) && riskyRun.equals(run);
        return unchanged
                ? this
                : new ServerRecord(newGeneration, newGeneration == generation ? since : now, now, newServer, riskyRun);
    }

    /** The generation in which {@code counter} was last changed, as far as the store can tell. */
    public int generationOf(Counter counter, long now) {
        boolean newKey = counter.birth() == 0 && now - since > MISSING_COUNTS_AS_LOST.toMillis();
        return newKey ? generation : Birth.generationOf(counter.birth());
    }
}
