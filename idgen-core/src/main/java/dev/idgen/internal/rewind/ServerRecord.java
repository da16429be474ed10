package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Server;
import dev.idgen.internal.config.Keys;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a store keeps under {@link Keys#SERVER}: which server last wrote the counters, and how often they may have lost
 * changes. This is stored data, so every later release must read it. It stays out of the row's maximum and floor,
 * because operators raise those in all rows at once. Times are in epoch milliseconds.
 *
 * @param generation rises each time that changes may have been lost. Each counter notes the generation in which it was
 *     last changed, and leaps when it is behind.
 * @param written when anything but {@code alive} last changed
 * @param alive when a process last used the store: to the minute while counters move, and otherwise to ten. After a
 *     restore, it shows how old the backup is.
 */
public record ServerRecord(int generation, Losses losses, long written, long alive, ServerNames names) {
    /** Stands in where no record is stored. */
    public static final ServerRecord BLANK = new ServerRecord(0, new Losses(0, 0, 0), 0, 0, ServerNames.NONE);

    static final Duration RENEW_AFTER = Duration.ofMinutes(1);
    private static final Pattern FORMAT = Pattern.compile("idgen-server/1 generation=(\\d{1,7}) before=(\\d{1,7})"
            + " latest=(\\d{1,18}) span=(\\d{1,18}) written=(\\d{1,18}) alive=(\\d{1,18}) server=(\\S+) run=(\\S+)");

    /**
     * The last loss, together with those that came less than an hour apart before it.
     *
     * @param before the generation before the first of them
     * @param latest when the last was noticed
     * @param span the most time that one of them may have erased, in milliseconds
     */
    public record Losses(int before, long latest, long span) {
        private static final Duration RECENT = Duration.ofHours(1);

        boolean areRecent(long now) {
            return now - latest <= RECENT.toMillis();
        }
    }

    public static ServerRecord parse(@Nullable Counter stored, SegmentStore store) {
        if (stored == null) {
            return BLANK;
        }
        MatchResult text = RecordRow.read(stored, FORMAT, Keys.SERVER, store);
        return new ServerRecord(
                Integer.parseInt(text.group(1)),
                new Losses(
                        Integer.parseInt(text.group(2)), Long.parseLong(text.group(3)), Long.parseLong(text.group(4))),
                Long.parseLong(text.group(5)),
                Long.parseLong(text.group(6)),
                new ServerNames(text.group(7), text.group(8), stored.birth()));
    }

    Counter replacing(@Nullable Counter stored) {
        String text = "idgen-server/1 generation=" + generation + " before=" + losses.before + " latest="
                + losses.latest + " span=" + losses.span + " written=" + written + " alive=" + alive + " server="
                + names.id() + " run=" + names.run();
        return RecordRow.replacing(stored, text, alive, names.fingerprint());
    }

    /**
     * What this record must become, now that the server {@code found} has the counters. If nothing must change, the result
     * equals this record.
     *
     * @param leastGeneration what the process itself knows the generation to be at least
     */
    public ServerRecord on(Optional<Server> found, int leastGeneration, long now) {
        boolean moved = found.filter(names::showMoveTo).isPresent();
        boolean restartedWithLosses = found.filter(names::showRiskyRestartOf).isPresent();
        int newGeneration = Math.max(leastGeneration, moved || restartedWithLosses ? generation + 1 : generation);
        ServerNames newNames =
                found.map(it -> names.on(it, newGeneration > generation)).orElse(names);
        if (newGeneration > generation) {
            // A crash loses only the last moments, however long ago the store was used.
            boolean onlyCrashed = restartedWithLosses && !moved;
            long span = alive == 0 || onlyCrashed ? 0 : Math.max(0, now - alive);
            Losses newLosses = losses.areRecent(now)
                    ? new Losses(losses.before, now, Math.max(losses.span, span))
                    : new Losses(alive == 0 ? newGeneration - 1 : generation, now, span);
            return new ServerRecord(newGeneration, newLosses, now, now, newNames);
        }
        if (written == 0 || !newNames.id().equals(names.id()) || !newNames.run().equals(names.run())) {
            return new ServerRecord(generation, losses, now, now, newNames);
        }
        return new ServerRecord(
                generation, losses, written, now - alive > RENEW_AFTER.toMillis() ? now : alive, newNames);
    }

    /** The server's {@linkplain ArrivalRecord#shortName short name}, which all members of a cluster share. */
    String server() {
        return names.shortName();
    }

    boolean namesAnotherThan(ServerRecord other) {
        return names.areKnown() && !server().equals(other.server());
    }

    ServerRecord usedAt(long time) {
        return new ServerRecord(generation, losses, written, time, names);
    }

    /**
     * The generation in which {@code counter} was last changed. One that has never been used may be a new key's, or
     * its use may have been lost. Soon after a loss we assume the second.
     */
    int generationOf(Counter counter, long now) {
        if (CounterToken.of(counter) != 0) {
            return CounterToken.generationOf(counter);
        }
        return losses.areRecent(now) ? losses.before : generation;
    }
}
