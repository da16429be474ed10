package dev.idgen.cli.takeover;

import static dev.idgen.cli.terminal.Terminal.printable;

import dev.idgen.cli.terminal.Confirmation;
import dev.idgen.cli.terminal.Terminal;
import dev.idgen.cli.terminal.WholeNumber;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Sees to it that each table has a hole with room in it, and that its old generator is above that hole. */
@Command(
        name = "start",
        description = "Let old and new nodes write the tables together. Run it again for a new hole when the last is"
                + " half full, after a restore, or for the way back after finish.")
public final class StartCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    TakeoverOptions options;

    @Option(
            names = "--size",
            paramLabel = "IDS",
            converter = WholeNumber.class,
            description =
                    "How many ids a new hole has. Default: as many as the table has used, and at least 10 million.")
    @Nullable
    Long size;

    @Option(names = "--sql", description = "Print the SQL for a DBA, and only note the planned hole in the store.")
    boolean printSql;

    @Option(
            names = "--try-for",
            paramLabel = "SECONDS",
            description = "How long to try for each table's lock. Default: ${DEFAULT-VALUE}.")
    int trySeconds = 30;

    @Option(
            names = "--queue",
            description = "Wait a second at a time for the lock of a table that is never idle. Writers wait as long,"
                    + " and MySQL and MariaDB roll back a transaction that has read the table and then writes it.")
    boolean queue;

    @Mixin
    Confirmation confirmation;

    public StartCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws SQLException, InterruptedException {
        options.run(this::start);
        return ExitCode.OK;
    }

    private void start(TargetDatabase database, List<Takeover> takeovers) throws SQLException, InterruptedException {
        for (Takeover takeover : takeovers) {
            if (takeover.generator() instanceof DroppedGenerator dropped) {
                throw dropped.cannotStart();
            }
        }
        StartPlan plan = new StartPlan(database, takeovers, size, queue);
        if (!printSql) {
            plan.requireMovable();
        }
        plan.ready().forEach(table -> printResult("Nothing to do. " + readiness(table)));
        if (plan.tables().isEmpty()) {
            return;
        }
        plan.script(printSql).forEach(terminal.out()::println);
        confirmation.require();

        if (printSql && plan.changesDatabase()) {
            plan.save();
            terminal.out().println("-- If a lock times out, run the statements again. A second run does no harm.");
            terminal.note("Once they have run, repeat this command without --sql. Deploy no idgen node before that.");
            return;
        }
        for (HoleChoice table : plan.tables()) {
            database.excludeOtherStarts(table.before().table().name());
        }
        Duration patience = Duration.ofSeconds(trySeconds);
        plan.rehearse(patience);
        plan.save();
        plan.moveGenerators(patience);
        plan.publish().forEach(table -> printResult(readiness(table)));
    }

    private void printResult(String line) {
        terminal.out().println(printSql ? "-- " + line : line);
    }

    private static String readiness(HoleChoice table) {
        return "Old and new nodes may write "
                + printable(table.before().table().name().toString()) + " together: idgen has the ids from "
                + Holes.describe(table.hole()) + ".";
    }
}
