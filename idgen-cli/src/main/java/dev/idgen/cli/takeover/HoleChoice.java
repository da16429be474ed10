package dev.idgen.cli.takeover;

import dev.idgen.cli.stored.TakeoverPlan;
import dev.idgen.cli.takeover.TakeoverRecords.Reading;
import dev.idgen.internal.source.Ceiling;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a start has to do for one table, and the hole that idgen has afterwards. */
record HoleChoice(Snapshot before, Job job, Ceiling hole) {
    enum Job {
        OPEN("Opens a new hole above all ids."),
        RESUME("Completes an earlier start."),
        KEEP("Keeps the open hole, and adds what its start has left out."),
        REPAIR("Moves the old generator back above the open hole.");

        final String description;

        Job(String description) {
            this.description = description;
        }
    }

    /**
     * Chooses for tables that share one generator. Those that need a new hole all get the same one, since each has a
     * counter of its own. So fifty tables on a sequence use no more of its range than one does.
     *
     * @param size of a new hole; null for the default
     */
    static List<HoleChoice> of(TargetDatabase database, List<Snapshot> tables, @Nullable Long size)
            throws SQLException {
        List<HoleChoice> choices = new ArrayList<>();
        List<Snapshot> inNeed = new ArrayList<>();
        long used = 0;
        for (Snapshot table : tables) {
            Optional<HoleChoice> existing = existingHole(table, size);
            existing.ifPresentOrElse(choices::add, () -> inNeed.add(table));
            used = Math.max(
                    used,
                    Math.max(
                            table.highestUsed(),
                            existing.map(it -> it.hole.upTo()).orElse(0L)));
        }
        if (!inNeed.isEmpty()) {
            long idsPerDraw = tables.get(0).generator().idsPerDraw();
            Ceiling hole = Holes.choose(used, lowestLimit(database, tables), idsPerDraw, size);
            inNeed.forEach(table -> choices.add(new HoleChoice(table, Job.OPEN, hole)));
        }
        return choices;
    }

    private static Limit lowestLimit(TargetDatabase database, List<Snapshot> tables) throws SQLException {
        List<Limit> limits = new ArrayList<>();
        for (Snapshot table : tables) {
            limits.add(Limit.ofColumn(table.table().toString(), table.maxValue()));
            limits.add(database.partitionLimit(table.table()));
        }
        Snapshot any = tables.get(0);
        // A column that the sequence has outgrown gets no rows from it any more.
        database.columnLimits(any.generator()).stream()
                .filter(limit -> limit.maxValue() > any.position())
                .forEach(limits::add);
        return Collections.min(limits, Comparator.comparingLong(Limit::maxValue));
    }

    private static Optional<HoleChoice> existingHole(Snapshot now, @Nullable Long size) throws SQLException {
        Reading stored = now.stored();
        long position = now.position();
        Ceiling pending = stored.pendingHole(now.table()).orElse(null);
        if (pending != null && now.isLessThanHalfUsed(pending)) {
            boolean generatorWasMoved = position >= pending.upTo();
            boolean asAsked = size == null || size == Holes.size(pending);
            if (generatorWasMoved || (asAsked && position <= Holes.lastSafePosition(pending))) {
                return Optional.of(new HoleChoice(now, Job.RESUME, pending));
            }
        }
        Ceiling open = stored.ceiling();
        if (stored.isOpen() && now.isLessThanHalfUsed(open)) {
            if (position >= open.upTo()) {
                return Optional.of(new HoleChoice(now, Job.KEEP, open));
            }
            if (Holes.isInLowerHalf(position, open)) {
                // idgen skips the ids that the generator has given since it was set back.
                long above = Math.max(open.above(), position + Holes.margin(Holes.size(open)));
                return Optional.of(new HoleChoice(now, Job.REPAIR, new Ceiling(above, open.upTo())));
            }
        }
        return Optional.empty();
    }

    /** Whether the store already says all that the start would write. */
    boolean isPublished() {
        return before.stored().published() && hole.equals(before.stored().ceiling()) && before.matchesLastStart();
    }

    TakeoverPlan asRecord() {
        return TakeoverPlan.of(
                hole, before.table().name().toString(), before.generator().sequence());
    }
}
