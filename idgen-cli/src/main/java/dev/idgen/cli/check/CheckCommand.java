package dev.idgen.cli.check;

import dev.idgen.cli.check.Finding.Level;
import dev.idgen.cli.connect.DatabaseOptions;
import dev.idgen.cli.connect.Stores;
import dev.idgen.cli.stored.KeyState;
import dev.idgen.cli.stored.StoreSet;
import dev.idgen.cli.stored.StoreState;
import dev.idgen.cli.tables.AppTable;
import dev.idgen.cli.tables.TableOptions;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.cli.terminal.Terminal;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.schema.TablePattern;
import dev.idgen.internal.table.ColumnType;
import dev.idgen.internal.table.KeyColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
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
            CheckReport report = new CheckReport();
            Set<String> keysOfTables = new HashSet<>();
            NavigableSet<String> withoutCounter = new TreeSet<>();
            for (AppTable table : tables) {
                KeyState key = set.key(table.key());
                keysOfTables.add(key.key());
                if (!key.exists()) {
                    withoutCounter.add(table.name().folded());
                }
                if (unwanted.stream().noneMatch(table::matches)) {
                    check(connection, table, wanted, set, key, mostUsed, report);
                }
            }
            if (report.isEmpty()) {
                throw new CommandException("No table of the database has a counter in " + stores
                        + ". Check both URLs, name the tables, or give shards their key with --key 'orders_*=orders'.");
            }
            UnmatchedCounters.find(set, keysOfTables, withoutCounter).forEach(report::add);
            checkStores(set, report);
            report.print(terminal.out());
            return report.worst().compareTo(strict ? Level.WARNING : Level.DANGER) >= 0 ? DANGER : ExitCode.OK;
        }
    }

    private static void check(
            Connection connection,
            AppTable table,
            List<TablePattern> wanted,
            StoreSet set,
            KeyState key,
            double mostUsed,
            CheckReport report) {
        if (!wanted.isEmpty() && wanted.stream().noneMatch(table::matches)) {
            return;
        }
        String name = table.toString();
        boolean isNamedExactly =
                wanted.stream().anyMatch(it -> it.folded().equals(table.name().folded()));
        // The key of a table with a slip in --key has no counter, and must not pass unnoticed.
        boolean mustCompare = key.exists() || isNamedExactly || table.givenKey().isPresent();
        if (!mustCompare && name.equalsIgnoreCase(CoreSettings.TABLE.defaultValue())) {
            return;
        }
        try {
            Optional<KeyColumn> column = mustCompare || !wanted.isEmpty() ? table.idColumn() : Optional.empty();
            if (column.isPresent()) {
                ColumnType type = ColumnType.read(connection, column.get());
                if (type.text()) {
                    report.addUnread(name, key, new Finding(Level.NOTE, "has text for ids, which cannot be compared."));
                } else {
                    report.add(name, key, new TableCheck(connection, name, column.get(), type, mostUsed).run(set, key));
                }
            } else if (mustCompare) {
                // Whoever names a table takes a success to mean that it was compared.
                Level level = wanted.isEmpty() ? Level.WARNING : Level.DANGER;
                report.addUnread(
                        name, key, new Finding(level, "has no single key column. Add --column " + name + "=COLUMN."));
            } else {
                report.addWithoutCounter(name);
            }
        } catch (SQLException e) {
            report.addUnread(name, key, new Finding(Level.DANGER, "cannot be read: " + e.getMessage()));
        }
    }

    private static void checkStores(StoreSet set, CheckReport report) {
        if (set.missingStripes() > 0) {
            report.add(new Finding(Level.WARNING, set.describeMissing() + " Their ids were not checked."));
        }
        for (StoreState member : set.members()) {
            if (member.leaps().hasUnrecordedLoss()) {
                report.add(new Finding(
                        Level.WARNING,
                        member.store() + " was restored, or is on another server, since a node last used it. Ids above"
                                + " its counters may have been issued, so each counter leaps at its next use."));
            }
        }
    }

    private double mostUsed() {
        if (!maxUsed.matches("([1-9]\\d?(\\.\\d+)?|100)%?")) {
            throw new CommandException("--max-used must be a percentage from 1 to 100.");
        }
        return Double.parseDouble(maxUsed.replace("%", "")) / 100;
    }
}
