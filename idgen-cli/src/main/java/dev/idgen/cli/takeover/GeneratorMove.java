package dev.idgen.cli.takeover;

import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.source.Ceiling;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * What a start does in the database for one old generator: it makes the columns accept idgen's ids, and moves the
 * generator past the holes of its tables. It does so in short attempts that leave the application alone.
 *
 * <p>The generator's own statements, such as an ALTER, can always make the move. On MySQL they risk a deadlock, so while
 * old writers are inserting, an INSERT that is rolled back is tried first. But replicas never see that INSERT, so it moves
 * the generator on this server only. The replicas follow once an old writer commits a row above the hole. If no such row
 * comes, the statements run after all.
 */
final class GeneratorMove {
    private static final Duration TIME_FOR_A_ROW = Duration.ofSeconds(2);

    private final List<HoleChoice> tables;

    /** Only AUTO_INCREMENT moves by an insert, and that has no other table. */
    private final Snapshot first;

    private final Generator generator;
    private final SqlRunner sql;
    private final boolean queue;
    private final long target;
    private final long lastSafePosition;
    private final List<Snapshot> columnsToChange = new ArrayList<>();

    /** An earlier start may have ended right after its INSERT, so the replicas may still be behind. */
    private final boolean resumesAfterInsert;

    /** @param queue whether to wait in the queue for a table's lock */
    GeneratorMove(List<HoleChoice> tables, boolean queue) throws SQLException {
        this.tables = tables;
        this.first = tables.get(0).before();
        this.generator = first.generator();
        this.sql = first.table().sql();
        this.queue = queue;
        List<Ceiling> holes = tables.stream().map(HoleChoice::hole).toList();
        this.target = holes.stream().mapToLong(Ceiling::upTo).max().orElseThrow();
        this.lastSafePosition = holes.stream()
                .filter(hole -> hole.upTo() > first.position())
                .mapToLong(Holes::lastSafePosition)
                .min()
                .orElse(Long.MAX_VALUE);
        this.resumesAfterInsert = showsUnfinishedInsert();
        for (HoleChoice table : tables) {
            if (!table.before().generator().allowExplicitIds(queue).isEmpty()) {
                columnsToChange.add(table.before());
            }
        }
    }

    /** The INSERT leaves the generator past the target, with no row there. The ALTER leaves it at the target. */
    private boolean showsUnfinishedInsert() throws SQLException {
        return first.position() > target
                && first.highestId() <= target
                && first.stored().ceiling().upTo() != target
                && generator.canMoveByInsert();
    }

    List<HoleChoice> tables() {
        return tables;
    }

    private boolean mustMove() {
        return first.position() < target || resumesAfterInsert;
    }

    boolean changesDatabase() {
        return mustMove() || !columnsToChange.isEmpty();
    }

    boolean mayMoveByInsert() throws SQLException {
        return mustMove() && generator.canMoveByInsert();
    }

    boolean canCauseDeadlock() {
        return mustMove() && generator.canCauseDeadlock();
    }

    List<String> statements() throws SQLException {
        List<String> statements = new ArrayList<>();
        for (Snapshot table : columnsToChange) {
            statements.addAll(table.generator().allowExplicitIds(queue));
        }
        if (mustMove()) {
            long goal = resumesAfterInsert ? goalAfterInsert(first.position()) : target;
            statements.addAll(generator.movePast(goal, lastSafePosition, queue));
        }
        return statements;
    }

    /** The statements do nothing to a generator that has reached their goal, and the replicas would then see nothing. */
    private static long goalAfterInsert(long position) {
        return position + 1;
    }

    void requireMovable() throws SQLException {
        if (mustMove()) {
            generator.requireMovable(queue);
        }
    }

    /** Whether the generator is still where the plan needs it: well below the holes, or else past them. */
    boolean isStillPossible() throws SQLException {
        long position = generator.position();
        return first.position() < target ? position <= lastSafePosition : position >= target;
    }

    /** Throws, with nothing changed, if the user lacks a right or a table is not free in time. */
    void rehearse(Duration patience) throws SQLException, InterruptedException {
        for (Snapshot table : columnsToChange.isEmpty() ? List.of(first) : columnsToChange) {
            List<String> statements = table.generator().rehearsal(queue);
            if (!Locks.succeedsWithin(patience, () -> needNotWait() && Locks.tryExecute(sql, statements))) {
                throw notFree(table, "nothing was changed");
            }
        }
    }

    private boolean needNotWait() throws SQLException {
        return queue || !generator.mustWait() || (generator.canMoveByInsert() && oldWritersInsert());
    }

    void run(Duration patience) throws SQLException, InterruptedException {
        for (Snapshot table : columnsToChange) {
            List<String> statements = table.generator().allowExplicitIds(queue);
            if (!Locks.succeedsWithin(patience, () -> Locks.tryExecute(sql, statements))) {
                throw notFree(table, "the start is not complete");
            }
        }
        if (mustMove() && !move(patience)) {
            throw notFree(first, "the start is not complete");
        }
    }

    private static CommandException notFree(Snapshot table, String consequence) {
        return new CommandException(table.table().name() + " was not free for a moment, so " + consequence
                + ". Let its long transactions end and run the command again. If it is never idle, see --queue.");
    }

    private boolean move(Duration patience) throws SQLException, InterruptedException {
        if (resumesAfterInsert) {
            return moveReplicas(patience);
        }
        if (tryMoveByInsert()) {
            return Locks.succeedsWithin(TIME_FOR_A_ROW, this::hasRowAboveTarget) || moveReplicas(patience);
        }
        return Locks.succeedsWithin(patience, () -> tryStatements(target));
    }

    /** Whether the INSERT has moved the generator on this server. */
    private boolean tryMoveByInsert() throws SQLException, InterruptedException {
        if (!generator.canMoveByInsert() || !Locks.succeedsWithin(TIME_FOR_A_ROW, this::oldWritersInsert)) {
            return false;
        }
        generator.moveByInsert(target + 1);
        return generator.position() > target;
    }

    /** After the INSERT, either an old writer's row or the statements take the move to the replicas. */
    private boolean moveReplicas(Duration patience) throws SQLException, InterruptedException {
        return Locks.succeedsWithin(
                patience, () -> hasRowAboveTarget() || tryStatements(goalAfterInsert(generator.position())));
    }

    private boolean hasRowAboveTarget() throws SQLException {
        return first.table().highestId() > target;
    }

    /** idgen's own ids move AUTO_INCREMENT too, but never past idgen's counter. */
    private boolean oldWritersInsert() throws SQLException {
        long position = generator.position();
        return position > first.position() && position > first.records().read().counter();
    }

    /** The look for readers comes just before the last statement, which takes the lock, so that few slip in between. */
    private boolean tryStatements(long goal) throws SQLException {
        List<String> statements = generator.movePast(goal, lastSafePosition, queue);
        int last = statements.size() - 1;
        return Locks.tryExecute(sql, statements.subList(0, last))
                && (queue || !generator.mustWait())
                && Locks.tryExecute(sql, List.of(statements.get(last)));
    }
}
