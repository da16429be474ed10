package dev.idgen.spring.internal.datajdbc;

import dev.idgen.IdFormat;
import dev.idgen.IdGenException;
import dev.idgen.internal.config.DataSources;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.IdType;
import dev.idgen.internal.table.KeyColumn;
import dev.idgen.internal.table.KeyTables;
import dev.idgen.internal.table.TableBindings;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.schema.Catalogue;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.sql.IdentifierProcessing;
import org.springframework.data.relational.core.sql.SqlIdentifier;
import org.springframework.util.ConcurrentReferenceHashMap;

/** Decides whether an entity's table gets its ids from idgen: it is listed, or nothing generates its key. */
final class EntityTables {

    private static final Logger log = LoggerFactory.getLogger(EntityTables.class);

    private final Supplier<MyBatisSettings> settings;
    private final TableBindings bindings;
    private final IdentifierProcessing quoting;
    private final Map<Table, Optional<IdSource>> decisions = new ConcurrentReferenceHashMap<>();

    /** Each tenant's database or schema may have a table of that name. */
    private record Table(String database, SqlIdentifier name, SqlIdentifier idColumn) {}

    EntityTables(Supplier<MyBatisSettings> settings, TableBindings bindings, IdentifierProcessing quoting) {
        this.settings = settings;
        this.bindings = bindings;
        this.quoting = quoting;
    }

    /** The source for rows that have no id. */
    Optional<IdSource> sourceOf(RelationalPersistentEntity<?> entity, Connection connection) throws SQLException {
        Table table = tableOf(entity, connection);
        Optional<IdSource> decision = decisions.get(table);
        if (decision == null) {
            decision = decide(table, entity, connection);
            decisions.put(table, decision);
        }
        return decision;
    }

    /** The source that must learn of rows with their own ids. A table that never needed an id may have natural keys. */
    Optional<IdSource> sourceInUse(RelationalPersistentEntity<?> entity, Connection connection) throws SQLException {
        return isListed(entity) && canHoldIds(entity)
                ? sourceOf(entity, connection)
                : decisions.getOrDefault(tableOf(entity, connection), Optional.empty());
    }

    /** For after a failed insert: the table may have been missing, or may have lost its AUTO_INCREMENT. */
    void forgetTablesLeftAlone() {
        decisions.values().removeIf(Optional::isEmpty);
    }

    private static Table tableOf(RelationalPersistentEntity<?> entity, Connection connection) throws SQLException {
        String database =
                connection.getMetaData().getURL() + " " + connection.getCatalog() + " " + connection.getSchema();
        return new Table(database, entity.getQualifiedTableName(), entity.getIdColumn());
    }

    private Optional<IdSource> decide(Table table, RelationalPersistentEntity<?> entity, Connection connection)
            throws SQLException {
        MyBatisSettings rules = settings.get();
        String name = nameOf(entity);
        KeyColumn column = new KeyColumn(table.name.toSql(quoting), table.idColumn.toSql(quoting));
        if (isListed(entity) && !canHoldIds(entity)) {
            throw new IdGenException("The ids of " + name + " come from idgen, but the id of " + entity.getName()
                    + " is neither a whole number nor a String. Set it yourself, from the key "
                    + Keys.quote(rules.keyOf(name)) + ".");
        }
        if (!isListed(entity)
                && (rules.excludes(name) || !canHoldIds(entity) || !isUngenerated(name, column, connection))) {
            return Optional.empty();
        }
        IdFormat format = rules.formatOf(name);
        if (format != null) {
            return Optional.of(bindings.numbers(table.database, column, format, KeyTables.NONE));
        }
        String key = rules.keyOf(name);
        KeyTables sharing = !rules.mayShareCounters()
                ? KeyTables.NONE
                : reader -> new Catalogue(reader)
                        .keyColumns(other ->
                                !rules.excludes(other) && rules.keyOf(other).equalsIgnoreCase(key));
        return Optional.of(bindings.ids(table.database, column, key, sharing));
    }

    private static boolean isUngenerated(String name, KeyColumn column, Connection connection) throws SQLException {
        if (DataSources.isSharded(connection)) {
            log.warn(
                    "idgen leaves {} alone: ShardingSphere does not show what generates its keys. If each shard counts"
                            + " by itself, ids will repeat. List it in {}, or in {} to silence this warning.",
                    name,
                    MyBatisSettings.TABLES.name(),
                    MyBatisSettings.EXCLUDE_TABLES.name());
            return false;
        }
        KeyColumn key = new Catalogue(connection).ungeneratedKey(column.table());
        return key != null && Keys.ofTable(key.column()).equals(Keys.ofTable(column.column()));
    }

    private boolean isListed(RelationalPersistentEntity<?> entity) {
        return settings.get().lists(nameOf(entity));
    }

    private String nameOf(RelationalPersistentEntity<?> entity) {
        return Keys.ofTable(entity.getTableName().toSql(quoting));
    }

    private static boolean canHoldIds(RelationalPersistentEntity<?> entity) {
        return IdType.of(entity.getRequiredIdProperty().getType()) != null;
    }
}
