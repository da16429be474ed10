package dev.idgen.cli.takeover;

import static dev.idgen.cli.takeover.Holes.show;
import static dev.idgen.cli.terminal.Terminal.printable;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.idgen.cli.takeover.TakeoverRecords.Reading;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.cli.terminal.Confirmation;
import dev.idgen.cli.terminal.Terminal;
import dev.idgen.internal.source.Ceiling;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lifts the ceiling once the old writers are gone. It changes only the store. */
@Command(name = "finish", description = "Let idgen continue above all rows. Refused while old writers still insert.")
public final class FinishCommand implements Callable<Integer> {
    /** A writer that holds ids inserts without moving the generator. We count only so far back, to keep it cheap. */
    private static final long IDS_TO_WATCH = 1_000_000;

    private final Terminal terminal;

    @Mixin
    TakeoverOptions options;

    @Option(
            names = "--watch",
            paramLabel = "SECONDS",
            description = "How long no old writer may insert. Default: ${DEFAULT-VALUE}.")
    int watchSeconds = 60;

    @Mixin
    Confirmation confirmation;

    public FinishCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws SQLException, InterruptedException {
        if (watchSeconds < 1) {
            throw new CommandException("--watch must be at least 1 second.");
        }
        options.run(this::finish);
        return ExitCode.OK;
    }

    private void finish(TargetTable table, Generator generator, TakeoverRecords records)
            throws SQLException, InterruptedException {
        Snapshot before = Snapshot.read(table, generator, records);
        before.requireTableAndGeneratorOfStart();
        Reading stored = before.stored();
        Ceiling lifted = stored.ceiling();
        if (stored.isOpen()) {
            requireNewNodes(before);
            terminal.out()
                    .println(printable("If no old writer inserts into " + table.name() + " for " + watchSeconds
                            + " s, the key \"" + before.key() + "\" continues above "
                            + show(before.lifted().above()) + ". No old writer may insert after that."));
            confirmation.require();
            lifted = watch(Snapshot.read(table, generator, records)).lifted();
        } else if (!stored.isFinished()) {
            throw new CommandException("The key \"" + before.key() + "\" is in no takeover. Run \"takeover start\".");
        } else if (!stored.published()) {
            // There is nothing to watch for: idgen's own inserts may be moving AUTO_INCREMENT already.
            terminal.out().println("An earlier finish was interrupted, and will be completed.");
            confirmation.require();
        }
        if (stored.isOpen() || !stored.published()) {
            records.publish(lifted, stored.ceiling(), table.type().maxValue());
        }
        terminal.out().println("The takeover is finished: idgen continues above " + show(lifted.above()) + ".");
    }

    /** Without them, a quiet table shows only that the old nodes are idle. */
    private static void requireNewNodes(Snapshot now) throws SQLException {
        now.requireSafeOverlap();
        if (now.stored().counter() <= now.stored().ceiling().above()) {
            throw new CommandException("No node has taken an id of the key \"" + now.key() + "\" from the hole."
                    + " Deploy the new nodes first, and check that they use this key and this store.");
        }
    }

    /** Returns a reading from the end of the quiet time. */
    private Snapshot watch(Snapshot first) throws SQLException, InterruptedException {
        TargetTable table = first.table();
        long watchedAbove = Math.max(first.stored().ceiling().upTo(), first.position() - IDS_TO_WATCH);
        long rows = table.countIdsAbove(watchedAbove);
        for (int second = 0; second < watchSeconds; second++) {
            SECONDS.sleep(1);
            if (first.generator().position() != first.position()) {
                throw stillWriting(first.generator() + " has moved on from " + show(first.position()));
            }
        }
        if (table.countIdsAbove(watchedAbove) > rows) {
            throw stillWriting(table.name() + " has new rows above the hole");
        }
        return Snapshot.read(table, first.generator(), first.records());
    }

    private static CommandException stillWriting(String evidence) {
        return new CommandException("Old writers still insert: " + evidence
                + ". Nothing was changed. Stop them first, or stay in the overlap.");
    }
}
