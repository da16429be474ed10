package dev.idgen.cli.takeover;

import static dev.idgen.cli.takeover.Holes.show;
import static dev.idgen.cli.terminal.Terminal.printable;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.idgen.cli.terminal.CommandException;
import dev.idgen.cli.terminal.Confirmation;
import dev.idgen.cli.terminal.Terminal;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.source.Ceiling;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lifts the ceilings of all its tables, or of none, once the old writers are gone. It changes only the store. */
@Command(name = "finish", description = "Let idgen continue above all rows. Refused while old writers still insert.")
public final class FinishCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    TakeoverOptions options;

    @Option(
            names = "--watch",
            paramLabel = "SECONDS",
            description = "How long no old writer may insert. Default: ${DEFAULT-VALUE}.")
    int watchSeconds = 60;

    @Option(
            names = "--include-unused",
            description = "Also finish tables into which no new node has inserted. You vouch that the new nodes serve"
                    + " them, from this store.")
    boolean includeUnused;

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
        options.run((database, takeovers) -> finish(takeovers));
        return ExitCode.OK;
    }

    private void finish(List<Takeover> takeovers) throws SQLException, InterruptedException {
        List<Snapshot> planned = new ArrayList<>();
        for (Takeover takeover : takeovers) {
            Snapshot now = takeover.read();
            requireStarted(now);
            planned.add(now);
        }
        if (!includeUnused) {
            requireAllInUse(planned);
        }
        planned.forEach(this::printPlan);
        if (planned.stream().anyMatch(FinishCommand::needsWrite)) {
            confirmation.require();
        }
        watch(planned);
        Map<Snapshot, Ceiling> lifted = new LinkedHashMap<>();
        for (Snapshot each : planned) {
            lifted.put(each, checkAgain(each));
        }
        lifted.forEach(this::lift);
    }

    /** Without new nodes, a quiet table shows only that the old nodes are idle. */
    private static void requireAllInUse(List<Snapshot> tables) {
        List<String> unused = tables.stream()
                .filter(now -> now.stored().isOpen() && !now.isHoleInUse())
                .map(now -> Keys.quote(now.key()))
                .toList();
        if (!unused.isEmpty()) {
            throw new CommandException("No node has taken an id from the hole of " + String.join(", ", unused)
                    + ". Nothing was changed. Deploy the new nodes first, and check that they use these keys and this"
                    + " store. If they do, and have only had nothing to insert, add --include-unused.");
        }
    }

    private static void requireStarted(Snapshot now) throws SQLException {
        now.requireTableAndGeneratorOfStart();
        if (now.stored().isOpen()) {
            now.requireSafeOverlap();
        } else if (!now.stored().isFinished()) {
            throw new CommandException("The key \"" + now.key() + "\" is in no takeover. Run \"takeover start\".");
        }
    }

    private static boolean needsWrite(Snapshot now) {
        return now.stored().isOpen() || !now.stored().published();
    }

    private void printPlan(Snapshot now) {
        if (now.stored().isOpen()) {
            print("If no old writer inserts into " + now.table().name() + " for " + watchSeconds + " s, the key \""
                    + now.key() + "\" continues above " + show(now.lifted().above())
                    + ". No old writer may insert after that."
                    + (now.isHoleInUse() ? "" : " No node has taken an id from its hole."));
        } else if (needsWrite(now)) {
            print("An earlier finish of " + now.table().name() + " was interrupted, and will be completed.");
        }
    }

    /** Watches the open takeovers, all at once. In a finished one, idgen's own inserts move AUTO_INCREMENT. */
    private void watch(List<Snapshot> takeovers) throws SQLException, InterruptedException {
        List<Watch> watches = new ArrayList<>();
        for (Snapshot takeover : takeovers) {
            if (takeover.stored().isOpen()) {
                watches.add(new Watch(takeover.readAgain()));
            }
        }
        for (int second = 0; second < watchSeconds && !watches.isEmpty(); second++) {
            SECONDS.sleep(1);
            for (Watch watch : watches) {
                watch.requireGeneratorAtRest();
            }
        }
        for (Watch watch : watches) {
            watch.requireNoNewRows();
        }
    }

    /** Returns the record that ends the takeover, unless something has changed since the plan was made. */
    private static Ceiling checkAgain(Snapshot planned) throws SQLException {
        planned.records()
                .requireUnchanged(planned.stored().ceiling(), planned.stored().plan());
        if (!planned.stored().isOpen()) {
            return planned.stored().ceiling();
        }
        Snapshot now = planned.readAgain();
        now.requireSafeOverlap();
        return now.lifted();
    }

    private void lift(Snapshot planned, Ceiling lifted) {
        if (needsWrite(planned)) {
            planned.records().publish(lifted, planned.stored().ceiling());
        }
        print("The takeover of " + planned.table().name() + " is finished: idgen continues above "
                + show(lifted.above()) + ".");
    }

    private void print(String line) {
        terminal.out().println(printable(line));
    }
}
