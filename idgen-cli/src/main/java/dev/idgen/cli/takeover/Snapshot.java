package dev.idgen.cli.takeover;

import static dev.idgen.cli.takeover.Holes.show;

import dev.idgen.cli.stored.TakeoverPlan;
import dev.idgen.cli.takeover.TakeoverRecords.Reading;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.source.Ceiling;
import java.sql.SQLException;
import java.util.stream.LongStream;

/** One reading of a takeover, and the ranges that are safe according to it. */
record Snapshot(
        TargetTable table,
        Generator generator,
        TakeoverRecords records,
        long highestId,
        long position,
        Reading stored) {
    Snapshot readAgain() throws SQLException {
        return new Takeover(table, generator, records).read();
    }

    String key() {
        return records.key();
    }

    long maxValue() {
        return Math.min(table.type().maxValue(), generator.maxValue());
    }

    /** Whether a node has reserved ids in the open hole. */
    boolean isHoleInUse() {
        return stored.counter() > stored.ceiling().above();
    }

    /** Moving this generator would not keep the ids of any other out of the hole. */
    void requireNoOtherSource() {
        if (highestId > Math.max(highestOfGenerator(), stored.counter())) {
            throw new CommandException(
                    table + " holds the id " + show(highestId) + ", but " + generator
                            + " is only at "
                            + show(position)
                            + ". Name the sequence that the writers use with --sequence, or move this one past"
                            + " imported rows. A hi/lo generator needs a gap, as docs/reference/other-generators.md describes.");
        }
    }

    /** The key's records say nothing about any other table than the one that the start named. */
    void requireTableOfStart() {
        TakeoverPlan last = stored.plan().orElse(null);
        if (last != null && !last.isFor(table.name().toString())) {
            throw new CommandException("The key \"" + key() + "\" belongs to the takeover of " + last.table()
                    + ", not to " + table.name() + ", and cannot serve two tables. Give each a key of its own.");
        }
    }

    /** Watching another table or sequence would miss the old writers. */
    void requireTableAndGeneratorOfStart() {
        // What has closed a hole may have lost the start's record too.
        if (stored.ceiling().equals(Ceiling.NONE) || stored.ceiling().isClosed()) {
            return;
        }
        requireTableOfStart();
        if (!matchesLastStart()) {
            throw new CommandException("The takeover of " + table.name() + " was not started with " + generator
                    + ". Leave out --sequence or, if the writers do use it, run \"takeover start\" with it.");
        }
    }

    boolean matchesLastStart() {
        return stored.plan()
                .filter(plan ->
                        plan.isFor(table.name().toString()) && plan.sequence().equals(generator.sequence()))
                .isPresent();
    }

    /** By the counter or by rows. A start replaces a hole that is fuller. */
    boolean isLessThanHalfUsed(Ceiling hole) throws SQLException {
        return Holes.isInLowerHalf(Math.max(stored.counter(), table.highestIdUpTo(hole.upTo())), hole);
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

    long highestUsed() {
        long given =
                stored.isOpen() ? stored.ceiling().upTo() : stored.ceiling().above();
        return LongStream.of(highestId, highestOfGenerator(), stored.counter(), given)
                .max()
                .orElseThrow();
    }

    private long highestOfGenerator() {
        return generator.highestIdAt(position);
    }

    /** Throws unless old and new nodes may write together. */
    void requireSafeOverlap() throws SQLException {
        if (stored.ceiling().isClosed()) {
            throw new CommandException("A restore or a failover has undone a step of the takeover of " + table.name()
                    + ", so the new nodes give no ids. Run \"takeover start\" again now.");
        }
        if (position < stored.ceiling().upTo()) {
            throw new CommandException("Ids can collide in " + table.name() + ": " + generator + " is at "
                    + show(position)
                    + ", below idgen's ceiling of " + show(stored.ceiling().upTo())
                    + ". Run \"takeover start\" again now.");
        }
        if (!stored.published() || !generator.allowExplicitIds(false).isEmpty()) {
            throw new CommandException("The start is not complete. Run \"takeover start\" again.");
        }
    }

    /** After a finish. AUTO_INCREMENT follows idgen's own inserts, so it tells nothing. */
    void requireSequenceBelowIdgen() {
        if (!generator.sequence().isEmpty()
                && highestOfGenerator() > stored.ceiling().above()) {
            throw new CommandException("Ids can collide: " + generator + " is at " + show(position)
                    + ", and has reached idgen's ids above "
                    + show(stored.ceiling().above())
                    + ". Run \"takeover start\" now, and then find the writer that draws from it.");
        }
    }
}
