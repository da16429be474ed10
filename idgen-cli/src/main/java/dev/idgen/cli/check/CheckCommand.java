package dev.idgen.cli.check;

import dev.idgen.cli.check.Finding.Level;
import dev.idgen.cli.connect.DatabaseOptions;
import dev.idgen.cli.connect.Stores;
import dev.idgen.cli.stored.StoreSet;
import dev.idgen.cli.tables.AppTable;
import dev.idgen.cli.tables.TableOptions;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.cli.terminal.Terminal;
import dev.idgen.internal.schema.TablePattern;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "check", description = "Compare a database's tables with their counters. Exits with 3 on danger.")
public final class CheckCommand implements Callable<Integer> {
    private static final int DANGER = 3;

    private final Terminal terminal;

    @Parameters(
            paramLabel = "TABLE",
            description =
                    "The tables that must have a counter, with * and ? as in the settings. Default: those that have.")
    List<String> named = new ArrayList<>();

    @Option(names = "--exclude", paramLabel = "TABLE", description = "Tables to leave out.")
    List<String> excluded = new ArrayList<>();

    @Mixin
    TableOptions tableOptions;

    @Option(
            names = "--max-used",
            paramLabel = "PERCENT",
            description = "How much of a range may be used before it is a danger. Default: ${DEFAULT-VALUE}.")
    String maxUsed = "90";

    @Option(names = "--strict", description = "Exit with 3 on a warning too.")
    boolean strict;

    @Mixin
    DatabaseOptions where;

    public CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws SQLException {
        double mostUsed = mostUsed();
        try (Stores stores = where.openStores();
                Connection connection = where.connect()) {
            StoreSet set = StoreSet.readChecked(stores);
            List<AppTable> tables = tableOptions.read(connection);
            List<TablePattern> wanted = TableOptions.patterns("TABLE", named, tables);
            List<TablePattern> unwanted = TableOptions.patterns("--exclude", excluded, tables);
            CheckReport report = new SchemaCheck(connection, set, wanted, mostUsed).run(tables, unwanted);
            if (report.isEmpty()) {
                throw new CommandException("No table of the database has a counter in " + stores
                        + ". Check both URLs, name the tables, or give shards their key with --key 'orders_*=orders'.");
            }
            report.print(terminal.out());
            if (!strict && report.worst() == Level.WARNING) {
                terminal.out().println();
                terminal.out().println("Passed with warnings. With --strict, they fail the check.");
            }
            return report.worst().compareTo(strict ? Level.WARNING : Level.DANGER) >= 0 ? DANGER : ExitCode.OK;
        }
    }

    private double mostUsed() {
        if (!maxUsed.matches("([1-9]\\d?(\\.\\d+)?|100)%?")) {
            throw new CommandException("--max-used must be a percentage from 1 to 100.");
        }
        return Double.parseDouble(maxUsed.replace("%", "")) / 100;
    }
}
