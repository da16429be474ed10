package dev.idgen.spring.internal.table;

import dev.idgen.internal.config.DataSources;
import dev.idgen.internal.jdbc.connection.ConnectionSource;
import dev.idgen.internal.schema.Catalog;
import dev.idgen.internal.schema.Column;
import dev.idgen.internal.schema.IdRequest;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.schema.TablePattern;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.internal.schema.UnnamedTable;
import dev.idgen.spring.internal.config.StarterSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/** Makes one {@link TableSummary}, from the settings, the entities, the mappers and each database's catalog. */
final class TableSurvey {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final TableRules rules;
    private final Set<String> repositoryTables;

    private final Map<String, String> served = new TreeMap<>();
    private final Map<String, String> refused = new TreeMap<>();
    private final List<String> unchecked = new ArrayList<>();
    private final Set<String> found = new HashSet<>();

    /** A table's name or pattern, and the setting in which it stands. */
    private record Entry(TablePattern tables, String setting) {}

    /** @param entityTables the tables of JPA entities, each with a description of its counter */
    TableSurvey(NamedTables named, Map<String, String> entityTables, Set<String> repositoryTables) {
        this.rules = named.rules();
        this.repositoryTables = repositoryTables;
        served.putAll(entityTables);
    }

    TableSummary run(List<DataSource> databases, List<Mappers.MapperFactory> factories) {
        // The mappers come first, so that the catalog is not asked again about their tables.
        for (Mappers.MapperFactory factory : factories) {
            read(
                            factory.database(),
                            (connection, borrowed) -> factory.inspector().inspect(connection))
                    .ifPresent(statements -> {
                        statements.tables().forEach(served::putIfAbsent);
                        refused.putAll(statements.refusals());
                    });
        }
        List<Entry> entries = entries();
        boolean allRead = true;
        if (!entries.isEmpty() || !repositoryTables.isEmpty()) {
            for (DataSource database : databases) {
                allRead &= read(database, (connection, borrowed) -> readTables(connection, entries))
                        .isPresent();
            }
        }
        // A name that was not found may well be in a database that could not be read.
        List<String> unmatched = allRead ? unmatched(entries) : List.of();
        return new TableSummary(
                served, unmatched, refused, unchecked.stream().distinct().toList());
    }

    private List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        rules.listed().forEach(tables -> entries.add(new Entry(tables, TableRules.TABLES.name())));
        rules.excluded().forEach(tables -> entries.add(new Entry(tables, TableRules.EXCLUDE_TABLES.name())));
        rules.keys().forEach(rule -> entries.add(new Entry(rule.tables(), TableRules.TABLE_KEYS.name())));
        rules.formats().forEach(rule -> entries.add(new Entry(rule.tables(), StarterSettings.MYBATIS + "formats")));
        return entries;
    }

    private List<String> unmatched(List<Entry> entries) {
        return entries.stream()
                .filter(entry -> found.stream().noneMatch(entry.tables()::matches))
                .map(entry -> entry.tables() + " in " + entry.setting())
                .toList();
    }

    private List<SqlName> readTables(Connection connection, List<Entry> entries) throws SQLException {
        Catalog catalog = new Catalog(connection);
        List<SqlName> tables = catalog.tablesAndViews(entries.stream()
                .flatMap(entry -> entry.tables().schema().stream())
                .collect(Collectors.toSet()));
        for (SqlName table : tables) {
            String name = table.folded();
            found.add(name);
            if (!served.containsKey(name) && getsIds(table, catalog)) {
                served.put(name, rules.describeCounterOf(name));
            }
        }
        return tables;
    }

    private boolean getsIds(SqlName table, Catalog catalog) throws SQLException {
        String name = table.folded();
        if (rules.names(name)) {
            // A join table matches a pattern such as "*", but has no column for ids.
            return catalog.shapeOf(table).idColumn().filter(Column::holdsIds).isPresent();
        }
        return repositoryTables.contains(name)
                && rules.mayServe(name, IdRequest.GENERATED_KEY)
                && UnnamedTable.read(catalog, table).plainId().isPresent();
    }

    /** Reads beside the application's pool where that is possible, so that no request waits for the summary. */
    private <T> Optional<T> read(DataSource database, ConnectionSource.Work<T> work) {
        if (DataSources.sharesOneConnection(database)) {
            unchecked.add("a DataSource that has only one connection, which the application may be using");
            return Optional.empty();
        }
        try {
            return Optional.of(Databases.readBesidePool(database, TIMEOUT, work));
        } catch (SQLException | RuntimeException e) {
            unchecked.add("a database that cannot be read: " + e.getMessage());
            return Optional.empty();
        }
    }
}
