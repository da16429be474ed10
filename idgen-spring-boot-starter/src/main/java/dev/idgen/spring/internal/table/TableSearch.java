package dev.idgen.spring.internal.table;

import dev.idgen.StoreSetupException;
import dev.idgen.StoreSetupException.Kind;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.schema.Catalog;
import dev.idgen.internal.schema.Column;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.schema.UnnamedTable;
import dev.idgen.internal.table.KeyColumn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One search, in any number of databases, for the tables of a key that are known only by their names. */
final class TableSearch {

    private static final Logger log = LoggerFactory.getLogger(TableSearch.class);

    /** Leaves out most business numbers' keys, such as {@code inv-20261231-}. */
    private static final Pattern LIKE_A_TABLE = Pattern.compile("[\\p{L}\\p{N}_$]+");

    private final NamedTables named;
    private final String key;
    private final boolean ofJpaEntity;
    private final BooleanSupplier hasStart;
    private boolean foundAny;

    /**
     * Prepares the search.
     *
     * @param ofJpaEntity whether a JPA entity has the key; the table of that name is then Hibernate's to read
     * @param hasStart whether the key has a counter, or a start value from a setting or a TableSequence
     */
    TableSearch(NamedTables named, String key, boolean ofJpaEntity, BooleanSupplier hasStart) {
        this.named = named;
        this.key = key.toLowerCase(Locale.ROOT);
        this.ofJpaEntity = ofJpaEntity;
        this.hasStart = hasStart;
    }

    /** Whether the settings speak of the key, so that every process must look. */
    boolean isConfigured() {
        return named.sharedKeys().contains(key) || named.assigns(key, key) || isNameOfMappedTable();
    }

    /** Whether MyBatis or Spring Data JDBC may fill a table of the key's name although it is not listed. */
    boolean mayHaveUnlistedTable() {
        return !ofJpaEntity
                && named.mayUse(key, key)
                && named.rules().mayServe(key, named.request())
                && LIKE_A_TABLE.matcher(key).matches();
    }

    private boolean isNameOfMappedTable() {
        return !ofJpaEntity && named.isMapped(key) && !named.sharedKeys().contains(key);
    }

    List<KeyColumn> find(Connection connection) throws SQLException {
        Catalog catalog = new Catalog(connection);
        List<KeyColumn> columns = new ArrayList<>();
        for (SqlName table : catalog.tablesAndViews(named.schemas())) {
            boolean namesake = table.folded().equals(key);
            Optional<Column> id = Optional.empty();
            if (named.assigns(table.folded(), key)) {
                foundAny = true;
                id = idColumnOf(table, catalog, connection);
            } else if (namesake && isNameOfMappedTable()) {
                throw secondCounter(
                        "idgen.mybatis.table-keys", key, named.rules().keyOf(key));
            } else if (namesake && mayHaveUnlistedTable()) {
                id = UnnamedTable.read(catalog, table).idFor(named.request()).filter(Column::holdsNumbers);
            }
            id.ifPresent(column -> columns.add(new KeyColumn(table.toString(), column.quotedName())));
        }
        return columns;
    }

    private Optional<Column> idColumnOf(SqlName table, Catalog catalog, Connection connection) throws SQLException {
        Optional<Column> column = catalog.shapeOf(table).idColumn().filter(Column::holdsNumbers);
        boolean knownToHibernate = ofJpaEntity && table.folded().equals(key);
        if (column.isEmpty() && !knownToHibernate && !hasStart.getAsBoolean() && hasRows(table, connection)) {
            throw new StoreSetupException(
                    Kind.UNUSABLE_KEY,
                    "The key " + Keys.quote(key) + " has no counter yet and must start above the rows of " + table
                            + ", but idgen finds no numeric id column there.",
                    "Set idgen.keys." + key + ".start-above to the highest id in use, or name the column in a"
                            + " TableSequence.",
                    null);
        }
        return column;
    }

    private static boolean hasRows(SqlName table, Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("select * from " + table)) {
            statement.setMaxRows(1);
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next();
            }
        }
    }

    static StoreSetupException secondCounter(String mapper, String table, String key) {
        String mapped = Keys.quote(key);
        return new StoreSetupException(
                Kind.UNUSABLE_KEY,
                mapper + " gives the table " + Keys.quote(table) + " the key " + mapped
                        + ", so a counter under the table's own name would repeat its ids.",
                "Use the key " + mapped + ", which TableSequence.of takes as its fifth argument.",
                null);
    }

    /** After the last database: whether the settings name a table for the key, and none was found. */
    boolean missesNamedTable() {
        return !foundAny && !ofJpaEntity && named.promisesTable(key);
    }

    void warnIfNotFound() {
        if (missesNamedTable()) {
            log.warn(
                    "idgen.mybatis.* names a table for the key {}, but idgen finds none, and so cannot start the key"
                            + " above its rows. List the table with its schema, or set idgen.keys.{}.start-above.",
                    Keys.quote(key),
                    key);
        }
    }
}
