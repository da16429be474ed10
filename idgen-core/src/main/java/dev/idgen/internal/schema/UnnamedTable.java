package dev.idgen.internal.schema;

import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table that no setting or entity names, and whether it gets ids when an insert asks for a generated key. Since nobody
 * has vouched for it, it must look like a table that can have no other source of keys.
 *
 * @param shape null if the catalog does not show the table, or does not show how its keys are generated
 */
public record UnnamedTable(SqlName name, @Nullable TableShape shape, Visibility visibility) {
    /** How much the catalog shows of the table. */
    public enum Visibility {
        SHOWN,
        /** It may yet be created, or be a synonym or the like. */
        MISSING,
        BEHIND_SHARDING_LAYER,
        UNKNOWN_DATABASE
    }

    public static UnnamedTable read(Catalog catalog, SqlName name) throws SQLException {
        if (!catalog.showsKeyGeneration()) {
            boolean sharded = catalog.isBehindShardingLayer();
            return new UnnamedTable(
                    name, null, sharded ? Visibility.BEHIND_SHARDING_LAYER : Visibility.UNKNOWN_DATABASE);
        }
        TableShape shape = catalog.read(name).orElse(null);
        return new UnnamedTable(name, shape, shape == null ? Visibility.MISSING : Visibility.SHOWN);
    }

    /** The whole primary key, if it is one numeric column called "id" that nothing generates and is no foreign key. */
    public Optional<Column> plainId() {
        return id().filter(id -> obstacleToPlainId(id) == null);
    }

    /** The key column of an entity that asks for idgen's ids. It need only be a key that nothing else generates. */
    public Optional<Column> entityId(String column) {
        return shape == null ? Optional.empty() : shape.column(column).filter(id -> obstacleTo(id, shape) == null);
    }

    /** The column that gets ids for such a request, where the entity's key is taken to be the table's. */
    public Optional<Column> idFor(IdRequest request) {
        return request == IdRequest.ASSIGN_ID ? id().flatMap(id -> entityId(id.name())) : plainId();
    }

    /** Whether leaving it alone is a risk, and so worth a warning: each shard may count by itself. */
    public boolean mayRepeatIds() {
        return visibility == Visibility.BEHIND_SHARDING_LAYER;
    }

    /** For the log: why a table has no {@link #plainId}, and how to give it ids all the same. */
    public String whyLeftAlone() {
        String reason = switch (visibility) {
            case SHOWN -> id().map(this::obstacleToPlainId).orElse("it has no single id column");
            case MISSING -> "the database's catalog does not show it";
            case BEHIND_SHARDING_LAYER ->
                "ShardingSphere and Vitess do not show what generates its keys. If each shard counts by itself, ids"
                        + " will repeat";
            case UNKNOWN_DATABASE -> "it cannot tell whether this kind of database generates the keys";
        };
        return "idgen leaves " + name.folded() + " alone: " + reason + ". To give it ids, list it in "
                + TableRules.TABLES.name() + ", along with every other table that is to get ids";
    }

    private Optional<Column> id() {
        return shape == null
                ? Optional.empty()
                : shape.column("id").filter(shape::isWholePrimaryKey).or(shape::idColumn);
    }

    private @Nullable String obstacleToPlainId(Column id) {
        String obstacle = shape == null ? null : obstacleTo(id, shape);
        if (shape == null || obstacle != null) {
            return obstacle;
        } else if (!shape.isWholePrimaryKey(id)) {
            return id.name() + " is not its whole primary key";
        } else if (!id.holdsNumbers()) {
            return "its key " + id.name() + " holds text";
        } else if (shape.foreignKeys().contains(id.name())) {
            return "its key " + id.name() + " is a foreign key";
        }
        return id.name().equalsIgnoreCase("id") ? null : "its key " + id.name() + " is not called id";
    }

    private static @Nullable String obstacleTo(Column id, TableShape shape) {
        if (!id.holdsIds()) {
            return id.name() + " holds neither whole numbers nor text";
        }
        return shape.isKey(id) ? shape.generation(id) : id.name() + " is not the key that the database returns";
    }
}
