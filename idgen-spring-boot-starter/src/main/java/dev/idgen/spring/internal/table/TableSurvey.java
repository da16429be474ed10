package dev.idgen.spring.internal.table;

import dev.idgen.internal.config.DataSources;
import dev.idgen.internal.jdbc.connection.ConnectionSource;
import dev.idgen.internal.jdbc.connection.ConnectionSource.Limits;
import dev.idgen.internal.schema.Catalog;
import dev.idgen.internal.schema.Column;
import dev.idgen.internal.schema.IdRequest;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.schema.TablePattern;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.internal.schema.UnnamedTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import javax.sql.DataSource;

/** Makes one {@link TableSummary}, from the settings, the entities, the mappers and each database's catalog. */
final class TableSurvey {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final NamedTables named;
    private final TableRules rules;
    private final Set<String> repositoryTables;

    private final Map<String, String> served = new TreeMap<>();
    private final Map<String, String> refused = new TreeMap<>();
    private final List<String> unchecked = new ArrayList<>();
    private final List<TablePattern> unmatched;

    /** @param entityTables the tables of JPA entities, each with a description of its counter */
    TableSurvey(NamedTables named, Map<String, String> entityTables, Set<String> repositoryTables) {
        this.named = named;
        this.rules = named.rules();
        this.repositoryTables = repositoryTables;
        this.unmatched = new ArrayList<>(rules.listed());
        served.putAll(entityTables);
    }

    TableSummary run(List<DataSource> databases, List<Mappers.MapperFactory> factories) {
        boolean hasNames = !rules.listed().isEmpty() || !rules.formats().isEmpty();
        if (hasNames || !repositoryTables.isEmpty()) {
            databases.forEach(database -> read(database, (connection, borrowed) -> readTables(connection)));
        }
        // A name that was not found may well be in a database that could not be read.
        List<String> unknown = unchecked.isEmpty()
                ? unmatched.stream().map(TablePattern::toString).toList()
                : List.of();
        for (Mappers.MapperFactory factory : factories) {
            read(
                            factory.database(),
                            (connection, borrowed) -> factory.inspector().inspect(connection))
                    .ifPresent(statements -> {
                        statements.tables().forEach(served::putIfAbsent);
                        refused.putAll(statements.refusals());
                    });
        }
        return new TableSummary(
                served, unknown, refused, unchecked.stream().distinct().toList());
    }

    private List<SqlName> readTables(Connection connection) throws SQLException {
        Catalog catalog = new Catalog(connection);
        List<SqlName> tables = catalog.tablesAndViews(named.schemas());
        for (SqlName table : tables) {
            String name = table.folded();
            unmatched.removeIf(pattern -> pattern.matches(name));
            boolean isAsked = repositoryTables.contains(name) && rules.mayServe(name, IdRequest.GENERATED_KEY);
            // A join table matches a pattern such as "*", but has no column for ids.
            boolean hasId = rules.names(name)
                    ? catalog.shapeOf(table).idColumn().filter(Column::holdsIds).isPresent()
                    : isAsked && UnnamedTable.read(catalog, table).plainId().isPresent();
            if (hasId) {
                served.putIfAbsent(name, rules.describeCounterOf(name));
            }
        }
        return tables;
    }

    /** Reads beside the application's pool where that is possible, so that no request waits for the summary. */
    private <T> Optional<T> read(DataSource database, ConnectionSource.Work<T> work) {
        if (DataSources.sharesOneConnection(database)) {
            unchecked.add("a DataSource that has only one connection, which the application may be using");
            return Optional.empty();
        }
        ConnectionSource connections = ConnectionSource.of(DataSources.withoutProxies(database));
        try {
            return Optional.of(connections.withConnection(new Limits(TIMEOUT, TIMEOUT, TIMEOUT), work));
        } catch (SQLException | RuntimeException e) {
            unchecked.add("a database that cannot be read: " + e.getMessage());
            return Optional.empty();
        } finally {
            connections.disconnect();
        }
    }
}
