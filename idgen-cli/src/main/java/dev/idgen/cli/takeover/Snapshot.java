package dev.idgen.cli.takeover;

import static dev.idgen.cli.takeover.Holes.show;

import dev.idgen.cli.takeover.Records.Plan;
import dev.idgen.cli.takeover.Records.Reading;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.source.Ceiling;
import java.sql.SQLException;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One reading of a takeover, and the ranges that are safe according to it. */
record Snapshot(Table table, Generator generator, Records records, long highestId, long position, Reading stored) {
    /** The rows come first, so that the generator and the counter are known to cover those that they have given. */
    static Snapshot read(Table table, Generator generator, Records records) throws SQLException {
        return new Snapshot(table, generator, records, table.highestId(), generator.position(), records.read());
    }

    String key() {
        return records.key();
    }

    long maxValue() {
        return Math.min(table.type().maxValue(), generator.maxValue());
    }

    /** Moving this generator would not keep the ids of any other out of the hole. */
    void requireNoOtherSource() {
        if (highestId > Math.max(highestOfGenerator(), stored.counter())) {
            throw new CommandException(table + " holds the id " + show(highestId) + ", but " + generator
                    + " is only at "
                    + show(position) + ". Name the sequence that the writers use with --sequence, or move this one past"
                    + " imported rows. A hi/lo generator needs a gap, as the migration guide describes.");
        }
        Plan last = stored.plan().orElse(null);
        if (stored.isOpen() && last != null && !last.isFor(table)) {
            throw new CommandException("The key \"" + key() + "\" is in a takeover of " + last.table()
                    + ", and its hole cannot serve two tables. Give each table a key of its own.");
        }
    }

    /** The hole of an unfinished start, or else the present one, for as long as it is good. Otherwise a new one. */
    Ceiling holeToUse(@Nullable Long size) throws SQLException {
        Ceiling pending = stored.pendingHole(table).orElse(null);
        if (pending != null && hasRoom(pending)) {
            boolean asAsked = size == null || size == Holes.size(pending);
            if (position >= pending.upTo() || (asAsked && position <= Holes.lastSafePosition(pending))) {
                return pending;
            }
        }
        Ceiling present = stored.ceiling();
        if (stored.isOpen() && hasRoom(present)) {
            if (position >= present.upTo()) {
                return present;
            }
            // The generator has been set back. It returns to the same ceiling, and idgen skips what it has given since.
            if (isInLowerHalf(position, present)) {
                long above = Math.max(present.above(), position + Holes.margin(Holes.size(present)));
                return new Ceiling(above, present.upTo());
            }
        }
        return Holes.choose(highestUsed(), maxValue(), generator.idsPerDraw(), size);
    }

    boolean hasRoom(Ceiling hole) throws SQLException {
        return isInLowerHalf(Math.max(stored.counter(), table.highestIdUpTo(hole.upTo())), hole);
    }

    private static boolean isInLowerHalf(long id, Ceiling hole) {
        return hole.shareUsed(id) < 0.5;
    }

    /** AUTO_INCREMENT may have entered the hole before a DBA moved it. */
    Ceiling aboveStrayRows(Ceiling hole) throws SQLException {
        long highest = table.highestIdUpTo(hole.upTo());
        return highest > Math.max(hole.above(), records.read().counter()) ? new Ceiling(highest, hole.upTo()) : hole;
    }

    /** The record that ends the takeover. Its margin gives a forgotten writer of a sequence time to be found. */
    Ceiling lifted() {
        long left = table.type().maxValue() - highestUsed();
        if (left <= 0) {
            throw new CommandException(table + " has no ids left above the old generator's. Widen the column first.");
        }
        return new Ceiling(highestUsed() + Holes.margin(Math.min(left, Holes.size(stored.ceiling()))), Long.MAX_VALUE);
    }

    private long highestUsed() {
        long given =
                stored.isOpen() ? stored.ceiling().upTo() : stored.ceiling().above();
        return LongStream.of(highestId, highestOfGenerator(), stored.counter(), given)
                .max()
                .orElseThrow();
    }

    private long highestOfGenerator() {
        return Math.min(position, Long.MAX_VALUE - generator.idsPerDraw()) + generator.idsPerDraw();
    }

    /** Throws unless old and new nodes may write together. */
    void requireSafeOverlap() throws SQLException {
        if (position < stored.ceiling().upTo()) {
            throw new CommandException("Ids can collide: " + generator + " is at " + show(position)
                    + ", below idgen's ceiling of " + show(stored.ceiling().upTo())
                    + ". Run \"takeover start\" again now.");
        }
        if (!stored.published() || !generator.allowExplicitIds(false).isEmpty()) {
            throw new CommandException("The start is not complete. Run \"takeover start\" again.");
        }
    }
}
