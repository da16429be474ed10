package dev.idgen.cli.check;

import dev.idgen.cli.check.Finding.Level;
import dev.idgen.cli.stored.KeyState;
import dev.idgen.cli.stored.StoreSet;
import dev.idgen.cli.stored.StoreState;
import dev.idgen.cli.tables.AppTable;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.schema.TablePattern;
import dev.idgen.internal.table.ColumnType;
import dev.idgen.internal.table.KeyColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Compares the tables of one schema with the stores, and accounts for every table and counter that it leaves out. */
final class SchemaCheck {
    private final Connection connection;
    private final StoreSet stores;
    private final List<TablePattern> named;
    private final double mostUsed;
    private final CheckReport report = new CheckReport();

    /** With nothing {@code named}, it compares the tables that have a counter. */
    SchemaCheck(Connection connection, StoreSet stores, List<TablePattern> named, double mostUsed) {
        this.connection = connection;
        this.stores = stores;
        this.named = named;
        this.mostUsed = mostUsed;
    }

    CheckReport run(List<AppTable> tables, List<TablePattern> excluded) {
        checkStores();
        Set<String> keysOfTables = new HashSet<>();
        NavigableSet<String> withoutCounter = new TreeSet<>();
        for (AppTable table : tables) {
            KeyState key = stores.key(table.key());
            keysOfTables.add(key.key());
            if (!key.exists()) {
                withoutCounter.add(table.name().folded());
            }
            boolean isSelected = named.isEmpty() || named.stream().anyMatch(table::matches);
            if (isSelected && excluded.stream().noneMatch(table::matches)) {
                try {
                    check(table, key);
                } catch (SQLException e) {
                    addUnread(table, key, Level.DANGER, "cannot be read: " + e.getMessage());
                }
            }
        }
        UnmatchedCounters.find(stores, keysOfTables, withoutCounter).forEach(report::add);
        return report;
    }

    private void check(AppTable table, KeyState key) throws SQLException {
        // The key of a table with a slip in --key has no counter, and must not pass unnoticed.
        boolean mustCompare = key.exists() || table.givenKey().isPresent() || isNamedWithoutWildcard(table);
        if (!mustCompare && table.name().folded().equals(CoreSettings.TABLE.defaultValue())) {
            return;
        }
        // A wildcard also matches tables that have no id, such as those that link two others.
        Optional<KeyColumn> column = mustCompare || !named.isEmpty() ? table.idColumn() : Optional.empty();
        if (column.isPresent()) {
            compare(table, column.get(), key);
        } else if (mustCompare) {
            // Whoever names a table takes a success to mean that it was compared.
            Level level = named.isEmpty() ? Level.WARNING : Level.DANGER;
            addUnread(
                    table,
                    key,
                    level,
                    "has no single key column of numbers or text. Add --column " + table + "=COLUMN.");
        } else {
            report.addWithoutCounter(table.toString());
        }
    }

    private boolean isNamedWithoutWildcard(AppTable table) {
        return named.stream().map(TablePattern::folded).anyMatch(table.name().folded()::equals);
    }

    private void compare(AppTable table, KeyColumn column, KeyState key) throws SQLException {
        ColumnType type = ColumnType.read(connection, column);
        if (type.text()) {
            addUnread(table, key, Level.NOTE, "has text for ids, which cannot be compared.");
        } else {
            String name = table.toString();
            report.add(name, key, new TableCheck(connection, name, column, type, mostUsed).run(stores, key));
        }
    }

    private void addUnread(AppTable table, KeyState key, Level level, String why) {
        report.addUnread(table.toString(), key, new Finding(level, why));
    }

    private void checkStores() {
        if (stores.missingStripes() > 0) {
            report.addForStore(new Finding(Level.WARNING, stores.describeMissing() + " Their ids were not checked."));
        }
        for (StoreState member : stores.members()) {
            if (member.leaps().hasUnrecordedLoss()) {
                report.addForStore(new Finding(
                        Level.WARNING,
                        member.store() + " was restored, or is on another server, since a node last used it. Ids above"
                                + " its counters may have been issued, so each counter leaps at its next use."));
            }
        }
    }
}
