package dev.idgen.cli.counters;

import dev.idgen.cli.connect.DatabaseOptions;
import dev.idgen.cli.connect.Stores;
import dev.idgen.cli.stored.Floors;
import dev.idgen.cli.stored.KeyState;
import dev.idgen.cli.stored.StoreSet;
import dev.idgen.cli.tables.AppTable;
import dev.idgen.cli.tables.TableOptions;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.cli.terminal.Confirmation;
import dev.idgen.cli.terminal.Progress;
import dev.idgen.cli.terminal.Terminal;
import dev.idgen.cli.terminal.TextTable;
import dev.idgen.cli.terminal.WholeNumber;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.table.ColumnType;
import dev.idgen.internal.table.KeyColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** It reads the application's tables too, so that one margin for all keys cannot use up a narrow column. */
@Command(name = "raise-all", description = "After a restore with no node running, raise every counter by a margin.")
public final class RaiseAllCommand implements Callable<Integer> {
    private final Terminal terminal;

    /** By key, the largest id that all its tables can hold. */
    private final Map<String, Long> columnEnds = new HashMap<>();

    private final Set<String> usedPatterns = new HashSet<>();
    private long keys;

    @Parameters(
            paramLabel = "MARGIN",
            converter = WholeNumber.class,
            description = "More ids than any key can have issued since the backup.")
    long margin;

    @Option(
            names = "--for",
            paramLabel = "KEY=MARGIN",
            converter = {Text.class, WholeNumber.class},
            description =
                    "Another margin for one key or, as in 'inv-*=500', for all that start alike. The first match wins.")
    Map<String, Long> otherMargins = new LinkedHashMap<>();

    @Mixin
    TableOptions tables;

    @Mixin
    DatabaseOptions where;

    @Mixin
    Confirmation confirmation;

    /** picocli takes a converter for a map's values only after one for its keys. */
    static final class Text implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            return text.strip();
        }
    }

    public RaiseAllCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws SQLException {
        try (Stores stores = where.openStores()) {
            StoreSet set = StoreSet.readChecked(stores);
            set.requireWhole();
            readColumnEnds(set);
            requirePossible(set, stores);
            printPlan(set, stores);
            confirmation.require();

            StoreSet.read(stores).requireWhole();
            requirePossible(set, stores);
            Progress progress = new Progress(terminal, keys);
            set.forEachKey(key -> {
                if (marginOf(key) > 0) {
                    Floors.raise(stores.combined(), key.key(), raised(key));
                }
                progress.advance();
            });
            StoreSet.read(stores).requireWhole();
            terminal.out()
                    .println("Done. A key that was first used after the backup has no counter: create it with"
                            + " skip-past --create.");
            return ExitCode.OK;
        }
    }

    private void readColumnEnds(StoreSet set) throws SQLException {
        try (Connection connection = where.connect()) {
            for (AppTable table : tables.read(connection)) {
                KeyState key = set.key(table.key());
                Optional<KeyColumn> column = key.exists() ? table.idColumn() : Optional.empty();
                if (column.isPresent()) {
                    columnEnds.merge(
                            key.key(), ColumnType.read(connection, column.get()).maxValue(), Math::min);
                }
            }
        }
    }

    private void requirePossible(StoreSet set, Stores stores) {
        keys = 0;
        set.forEachKey(key -> {
            keys++;
            long end = columnEnds.getOrDefault(key.key(), Long.MAX_VALUE);
            if (marginOf(key) > 0 && marginOf(key) >= end - key.value()) {
                throw new CommandException("The margin would leave " + Keys.quote(key.key()) + " no ids: it is at "
                        + key.value() + ", and ends at " + end
                        + ". Nothing was changed. Give it a smaller one with --for '"
                        + key.key() + "=MARGIN'.");
            }
        });
        if (keys == 0) {
            throw new CommandException("There are no counters in " + stores + ". Is it the right store?");
        }
        for (String pattern : otherMargins.keySet()) {
            if (!usedPatterns.contains(pattern)) {
                throw new CommandException(
                        "--for " + Keys.quote(pattern) + " applies to no counter. Nothing was changed.");
            }
        }
    }

    private void printPlan(StoreSet set, Stores stores) {
        terminal.out().println("Store: " + stores + (set.formsASet() ? ", which become a new set" : ""));
        try (TextTable plan = new TextTable(terminal.out(), "KEY", "IS AT", "CONTINUES ABOVE", "NOTES")) {
            set.forEachKey(key -> plan.add(key.key(), key.value(), raised(key), noteOn(key)));
        }
        terminal.out().println("This cannot be undone.");
    }

    private String noteOn(KeyState key) {
        if (raised(key) >= key.ceiling().upTo()) {
            return "fills its hole, so run \"takeover start\" next";
        }
        Long end = columnEnds.get(key.key());
        return end == null
                ? "has no table here, so see to it that the value fits"
                : TextTable.percent(raised(key) / (double) end) + " of its column";
    }

    private long raised(KeyState key) {
        return Math.addExact(key.value(), marginOf(key));
    }

    private long marginOf(KeyState key) {
        for (Map.Entry<String, Long> other : otherMargins.entrySet()) {
            if (matches(other.getKey(), key.key())) {
                usedPatterns.add(other.getKey());
                return other.getValue();
            }
        }
        return margin;
    }

    /** Unlike a table's name, a key has no schema and no quotes, and may hold any character. */
    private static boolean matches(String pattern, String key) {
        return pattern.endsWith("*")
                ? key.regionMatches(true, 0, pattern, 0, pattern.length() - 1)
                : key.equalsIgnoreCase(pattern);
    }
}
