package dev.idgen.spring.internal.datajdbc;

import dev.idgen.IdGenException;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.schema.Catalog;
import dev.idgen.internal.schema.IdRequest;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.internal.schema.UnnamedTable;
import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.IdType;
import dev.idgen.internal.table.TableBindings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.sql.IdentifierProcessing;
import org.springframework.data.relational.core.sql.SqlIdentifier;
import org.springframework.util.ConcurrentReferenceHashMap;

/** Finds the source of an entity's ids, by core's {@link TableRules}. A new aggregate asks for a generated key. */
final class EntityTables {
    private static final Logger log = LoggerFactory.getLogger(EntityTables.class);

    private final Supplier<TableRules> rules;
    private final TableBindings bindings;
    private final IdentifierProcessing quoting;
    private final Map<EntityTable, Optional<IdSource>> decisions = new ConcurrentReferenceHashMap<>();
    /** The entities that have got ids in some database. */
    private final Set<Class<?>> served = ConcurrentHashMap.newKeySet();

    private final Set<String> logged = ConcurrentHashMap.newKeySet();

    /** Each tenant's database or schema may have a table of that name. */
    private record EntityTable(String database, SqlIdentifier table, SqlIdentifier idColumn) {}

    EntityTables(Supplier<TableRules> rules, TableBindings bindings, IdentifierProcessing quoting) {
        this.rules = rules;
        this.bindings = bindings;
        this.quoting = quoting;
    }

    /** Whether new rows may get ids. If not, idgen has no reason to touch the connection. */
    boolean mayServe(RelationalPersistentEntity<?> entity) {
        return isNamed(entity) || (canHoldIds(entity) && rules.get().mayServe(nameOf(entity), IdRequest.GENERATED_KEY));
    }

    /** Whether the counter must learn of rows with their own ids. A table that never needed an id may have natural keys. */
    boolean isInUse(RelationalPersistentEntity<?> entity) {
        return (isNamed(entity) && canHoldIds(entity)) || served.contains(entity.getType());
    }

    Optional<IdSource> sourceOf(RelationalPersistentEntity<?> entity, Connection connection) throws SQLException {
        String database =
                connection.getMetaData().getURL() + " " + connection.getCatalog() + " " + connection.getSchema();
        EntityTable place = new EntityTable(database, entity.getQualifiedTableName(), entity.getIdColumn());
        Optional<IdSource> decision = decisions.get(place);
        if (decision == null) {
            decision = decide(place, entity, connection);
            decisions.put(place, decision);
        }
        decision.ifPresent(source -> served.add(entity.getType()));
        return decision;
    }

    /** For after a failed insert: the table may have been missing, or may have lost its AUTO_INCREMENT. */
    void forgetTablesLeftAlone() {
        decisions.values().removeIf(Optional::isEmpty);
    }

    private Optional<IdSource> decide(EntityTable place, RelationalPersistentEntity<?> entity, Connection connection)
            throws SQLException {
        SqlName table = SqlName.parse(place.table.toSql(quoting));
        String column = place.idColumn.toSql(quoting);
        if (isNamed(entity) && !canHoldIds(entity)) {
            throw new IdGenException("The ids of " + table.folded() + " come from idgen, but the id of "
                    + entity.getName() + " is neither a whole number nor a String. Set it yourself, from "
                    + rules.get().describeCounterOf(table.folded()) + ".");
        }
        return isNamed(entity) || hasPlainId(table, column, connection)
                ? Optional.of(rules.get().bind(bindings, place.database, table, column))
                : Optional.empty();
    }

    private boolean hasPlainId(SqlName name, String column, Connection connection) throws SQLException {
        UnnamedTable table = UnnamedTable.read(new Catalog(connection), name);
        if (table.plainId().isEmpty() && logged.add(table.whyLeftAlone())) {
            log.atLevel(table.mayRepeatIds() ? Level.WARN : Level.INFO).log("{}.", table.whyLeftAlone());
        }
        return table.plainId()
                .filter(id -> id.name().equalsIgnoreCase(Keys.ofTable(column)))
                .isPresent();
    }

    private boolean isNamed(RelationalPersistentEntity<?> entity) {
        return rules.get().names(nameOf(entity));
    }

    private String nameOf(RelationalPersistentEntity<?> entity) {
        return Keys.ofTable(entity.getTableName().toSql(quoting));
    }

    private static boolean canHoldIds(RelationalPersistentEntity<?> entity) {
        return IdType.of(entity.getRequiredIdProperty().getType()) != null;
    }
}
