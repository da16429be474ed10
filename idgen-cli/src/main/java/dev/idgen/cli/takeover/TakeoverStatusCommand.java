package dev.idgen.cli.takeover;

import static dev.idgen.cli.takeover.Holes.show;

import dev.idgen.cli.takeover.TakeoverRecords.Reading;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.cli.terminal.Terminal;
import dev.idgen.internal.source.Ceiling;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** Shows where a takeover stands, and fails if it needs the operator. */
@Command(name = "status", description = "Show both generators and the hole. Fails unless new nodes may insert.")
public final class TakeoverStatusCommand implements Callable<Integer> {
    private static final double NEARLY_FULL = 0.9;

    private final Terminal terminal;

    @Mixin
    TakeoverOptions options;

    public TakeoverStatusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws SQLException, InterruptedException {
        // A set, because what is wrong with the store is found once for each table.
        Set<String> problems = new LinkedHashSet<>();
        options.run(
                (database, takeovers) -> report(takeovers, problems), refusal -> problems.add(refusal.getMessage()));
        if (!problems.isEmpty()) {
            throw new CommandException(String.join(" ", problems));
        }
        return ExitCode.OK;
    }

    private void report(List<Takeover> takeovers, Set<String> problems) throws SQLException {
        for (Takeover takeover : takeovers) {
            try {
                Snapshot now = takeover.read();
                now.requireTableAndGeneratorOfStart();
                print(now);
                requireNoAttention(now);
            } catch (CommandException e) {
                problems.add(takeover.table().name() + ": " + e.getMessage());
            }
        }
    }

    private void print(Snapshot now) throws SQLException {
        Reading stored = now.stored();
        Ceiling hole = stored.ceiling();
        line("Column", now.table() + ", which ends at " + show(now.maxValue()));
        line("State", stateOf(stored));
        line("Old generator", now.generator() + ", " + stateOfGenerator(now));
        line(
                "idgen",
                "the key \"" + now.key() + "\", "
                        + (stored.hasCounter() ? "at " + show(stored.counter()) : "which has no counter"));
        if (stored.isOpen() && !hole.isClosed()) {
            long percent = (long) (100 * hole.shareUsed(stored.counter()));
            long highest = now.table().highestIdUpTo(hole.upTo());
            line("Hole", Holes.describe(hole) + ", " + percent + "% used");
            line("Last id in it", highest > hole.above() ? show(highest) : "none");
            line("Last id above", now.highestId() > hole.upTo() ? show(now.highestId()) : "none");
        }
        terminal.out().println();
    }

    private static String stateOfGenerator(Snapshot now) {
        if (now.generator() instanceof DroppedGenerator) {
            return "which has been dropped";
        }
        boolean follows =
                now.stored().isFinished() && now.generator().sequence().isEmpty();
        return follows ? "which now follows idgen's inserts" : "last id " + show(now.position());
    }

    private static String stateOf(Reading stored) {
        if (stored.isOpen()) {
            return stored.ceiling().isClosed() ? "undone" : "overlap";
        }
        return stored.isFinished() ? "finished" : "not started";
    }

    private void line(String label, String value) {
        terminal.out().printf("%-15s%s%n", label, Terminal.printable(value));
    }

    private static void requireNoAttention(Snapshot now) throws SQLException {
        Reading stored = now.stored();
        if (stored.isOpen()) {
            now.requireSafeOverlap();
            if (stored.ceiling().shareUsed(stored.counter()) >= NEARLY_FULL) {
                throw new CommandException("The hole is nearly full, and idgen's inserts fail when it is. Finish the"
                        + " takeover, or run \"takeover start\" for a new hole.");
            }
        } else if (hasMovedGeneratorOnly(now)) {
            throw new CommandException("The start is not complete. Run \"takeover start\" again.");
        } else if (!stored.isFinished()) {
            throw new CommandException("The takeover has not started, or a restore of the counters has lost it."
                    + " New nodes must not insert until \"takeover start\" has run.");
        } else if (!stored.published()) {
            throw new CommandException("The finish is not complete. Run \"takeover finish\" again.");
        } else {
            now.requireSequenceBelowIdgen();
        }
    }

    /** A plan alone changes nothing, as when a start was refused for a lock. */
    private static boolean hasMovedGeneratorOnly(Snapshot now) {
        return now.stored()
                .pendingHole(now.table())
                .filter(hole -> now.position() >= hole.upTo())
                .isPresent();
    }
}
