package dev.idgen.cli.takeover;

import static dev.idgen.cli.takeover.Holes.show;
import static dev.idgen.cli.terminal.Terminal.printable;

import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.source.Ceiling;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that one start does, for all its tables. Making the plan changes nothing, and throws if any table cannot be taken
 * over. Each step that follows first checks that nobody else has changed what the plan rests on.
 */
final class StartPlan {
    /** One for each generator, with only the tables that need something. */
    private final List<GeneratorMove> moves = new ArrayList<>();

    private final List<HoleChoice> ready = new ArrayList<>();
    private final @Nullable Long size;

    /** @param size of a new hole; null for the default */
    StartPlan(TargetDatabase database, List<Takeover> takeovers, @Nullable Long size, boolean queue)
            throws SQLException {
        this.size = size;
        for (List<Snapshot> sharing : readByGenerator(takeovers)) {
            List<HoleChoice> due = new ArrayList<>();
            for (HoleChoice table : HoleChoice.of(database, sharing, size)) {
                boolean isReady = table.isPublished() && !new GeneratorMove(List.of(table), queue).changesDatabase();
                (isReady ? ready : due).add(table);
            }
            if (!due.isEmpty()) {
                moves.add(new GeneratorMove(due, queue));
            }
        }
        if (moves.isEmpty()) {
            ready.forEach(this::requireSizeAsAsked);
        }
    }

    private static List<List<Snapshot>> readByGenerator(List<Takeover> takeovers) throws SQLException {
        Map<String, List<Snapshot>> groups = new LinkedHashMap<>();
        for (Takeover takeover : takeovers) {
            Snapshot now = takeover.read();
            if (now.stored().isOpen()) {
                now.requireTableOfStart();
            }
            now.requireNoOtherSource();
            String sequence = now.generator().sequence();
            groups.computeIfAbsent(
                            sequence.isEmpty() ? now.table().name().inSql() : sequence, name -> new ArrayList<>())
                    .add(now);
        }
        return List.copyOf(groups.values());
    }

    /** Stray rows may have made the open hole smaller than the planned one. */
    private void requireSizeAsAsked(HoleChoice table) {
        Ceiling planned = table.before().stored().plan().orElseThrow().hole();
        if (isOtherSizeThan(table.hole()) && isOtherSizeThan(planned)) {
            throw new CommandException(
                    "--size cannot change the open hole of " + show(Holes.size(table.hole())) + " ids in "
                            + table.before().table().name() + ". It applies to the next one, once this is half used.");
        }
    }

    private boolean isOtherSizeThan(Ceiling hole) {
        return size != null && size != Holes.size(hole);
    }

    /** The tables that need nothing. */
    List<HoleChoice> ready() {
        return ready;
    }

    /** The tables that the plan changes. */
    List<HoleChoice> tables() {
        return moves.stream().flatMap(move -> move.tables().stream()).toList();
    }

    boolean changesDatabase() {
        return moves.stream().anyMatch(GeneratorMove::changesDatabase);
    }

    /** Throws if reading alone shows that this user cannot run the statements, or not without harm. */
    void requireMovable() throws SQLException {
        for (GeneratorMove move : moves) {
            move.requireMovable();
        }
    }

    /**
     * The plan as SQL with comments, which can be run as it is.
     *
     * @param forDba whether somebody else runs the statements
     */
    List<String> script(boolean forDba) throws SQLException {
        List<String> lines = new ArrayList<>();
        if (!forDba && needsRehearsal()) {
            lines.add(comment(
                    "First the rights and locks of all tables are tried, with statements that change nothing."));
        }
        for (GeneratorMove move : moves) {
            move.tables().forEach(table -> describe(table).forEach(text -> lines.add(comment(text))));
            if (!forDba && move.mayMoveByInsert()) {
                lines.add(comment("While old writers insert, an INSERT that is rolled back does the job instead."));
            }
            if (forDba && move.canCauseDeadlock()) {
                lines.add(comment("Run this at a quiet time: a transaction that has read the table, and writes it while"
                        + " the ALTER waits, is rolled back."));
            }
            move.statements().forEach(statement -> lines.add(statement + ";"));
        }
        return lines;
    }

    private List<String> describe(HoleChoice table) {
        Snapshot before = table.before();
        Ceiling hole = table.hole();
        return List.of(
                table.job().description + (isOtherSizeThan(hole) ? " --size is only for a new hole." : ""),
                before.table() + " ends at " + show(before.maxValue()) + ", and " + before.generator() + " is at "
                        + show(before.position()) + ".",
                "The key \"" + before.key() + "\" gets the ids from " + Holes.describe(hole) + ".",
                "Old writers continue above " + show(hole.upTo())
                        + ". Whatever holds these ids must have room for that.");
    }

    private static String comment(String text) {
        return "-- " + printable(text);
    }

    /** A move cannot be taken back, so with several tables the last must be known to work before the first is made. */
    private boolean needsRehearsal() {
        return changesDatabase() && tables().size() > 1;
    }

    void rehearse(Duration patience) throws SQLException, InterruptedException {
        for (GeneratorMove move : moves) {
            if (needsRehearsal() && move.changesDatabase()) {
                move.rehearse(patience);
            }
        }
    }

    /** Notes the planned holes in the store, from where a later run can complete them. Nodes do not read the notes. */
    void save() throws SQLException {
        for (GeneratorMove move : moves) {
            for (HoleChoice table : move.tables()) {
                Snapshot before = table.before();
                before.records()
                        .requireUnchanged(
                                before.stored().ceiling(), before.stored().plan());
                if (!before.readAgain().isLessThanHalfUsed(table.hole())) {
                    throw movedOn(table);
                }
            }
            if (!move.isStillPossible()) {
                throw movedOn(move.tables().get(0));
            }
        }
        for (HoleChoice table : tables()) {
            table.before()
                    .records()
                    .save(table.asRecord(), table.before().stored().plan());
        }
    }

    void moveGenerators(Duration patience) throws SQLException, InterruptedException {
        for (GeneratorMove move : moves) {
            move.tables().forEach(StartPlan::requireStillOurs);
            move.run(patience);
        }
    }

    /** Tells the nodes of the holes, once every generator is past its own. Returns them as they were published. */
    List<HoleChoice> publish() throws SQLException {
        List<HoleChoice> settled = new ArrayList<>();
        for (HoleChoice table : tables()) {
            requireStillOurs(table);
            Snapshot after = table.before().readAgain();
            if (after.position() < table.hole().upTo() || !after.isLessThanHalfUsed(table.hole())) {
                throw movedOn(table);
            }
            settled.add(new HoleChoice(table.before(), table.job(), after.aboveStrayRows(table.hole())));
        }
        for (HoleChoice table : settled) {
            table.before()
                    .records()
                    .publish(table.hole(), table.before().stored().ceiling());
        }
        return settled;
    }

    private static void requireStillOurs(HoleChoice table) {
        table.before().records().requireUnchanged(table.before().stored().ceiling(), Optional.of(table.asRecord()));
    }

    private static CommandException movedOn(HoleChoice table) {
        return new CommandException("The ids of " + table.before().table().name()
                + " have moved on since this plan was made. Run the command again, for a new plan.");
    }
}
