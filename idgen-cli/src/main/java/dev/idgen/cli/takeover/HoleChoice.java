package dev.idgen.cli.takeover;

import dev.idgen.cli.takeover.TakeoverRecords.Reading;
import dev.idgen.internal.source.Ceiling;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What a start has to do, and the hole that idgen has afterwards. */
record HoleChoice(Job job, Ceiling hole) {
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

    /** @param size of a new hole; null for the default */
    static HoleChoice of(Snapshot now, @Nullable Long size) throws SQLException {
        Reading stored = now.stored();
        long position = now.position();

        Ceiling pending = stored.pendingHole(now.table()).orElse(null);
        if (pending != null && now.isLessThanHalfUsed(pending)) {
            boolean generatorWasMoved = position >= pending.upTo();
            boolean asAsked = size == null || size == Holes.size(pending);
            if (generatorWasMoved || (asAsked && position <= Holes.lastSafePosition(pending))) {
                return new HoleChoice(Job.RESUME, pending);
            }
        }

        Ceiling open = stored.ceiling();
        if (stored.isOpen() && now.isLessThanHalfUsed(open)) {
            if (position >= open.upTo()) {
                return new HoleChoice(Job.KEEP, open);
            }
            if (Holes.isInLowerHalf(position, open)) {
                // idgen skips the ids that the generator has given since it was set back.
                long above = Math.max(open.above(), position + Holes.margin(Holes.size(open)));
                return new HoleChoice(Job.REPAIR, new Ceiling(above, open.upTo()));
            }
        }

        long idsPerDraw = now.generator().idsPerDraw();
        return new HoleChoice(Job.OPEN, Holes.choose(now.highestUsed(), now.maxValue(), idsPerDraw, size));
    }
}
