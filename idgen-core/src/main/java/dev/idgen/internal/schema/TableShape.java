package dev.idgen.internal.schema;

import dev.idgen.internal.jdbc.sql.SqlDialect;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the database's catalog says about a table, and from that, which column is its id.
 *
 * @param columns those that are visible
 * @param uniqueKeys the columns of each unique index
 * @param foreignKeys the columns that refer to other rows
 * @param direct whether the statements reach a kind of server that idgen knows, with no sharding layer in between
 */
public record TableShape(
        SqlDialect dialect,
        List<Column> columns,
        List<String> primaryKey,
        List<List<String>> uniqueKeys,
        List<String> foreignKeys,
        OtherKeySource otherKeySource,
        boolean direct) {

    /** The column that generates keys, or else the one primary key column, or else the one called "id". */
    public Optional<Column> idColumn() {
        return generatingOrSoleKeyColumn().or(() -> column("id"));
    }

    /** The column that a mapper's key property stands for. It may turn out not to be the {@link #idColumn}. */
    public Optional<Column> columnFor(String property) {
        return first(column -> isInPrimaryKey(column) && column.isNamedLike(property))
                .or(this::generatingOrSoleKeyColumn)
                .or(() -> first(column -> column.isNamedLike(property)));
    }

    private Optional<Column> generatingOrSoleKeyColumn() {
        return first(column -> column.automatic() && isInPrimaryKey(column))
                .or(() -> first(Column::automatic))
                .or(() -> first(this::isWholePrimaryKey));
    }

    /** The column of that name, in any letter case. */
    public Optional<Column> column(String name) {
        return first(column -> column.name().equalsIgnoreCase(name));
    }

    public boolean isInPrimaryKey(Column column) {
        return primaryKey.contains(column.name());
    }

    boolean isWholePrimaryKey(Column column) {
        return primaryKey.equals(List.of(column.name()));
    }

    /** Whether the column is the one that generated keys stand for, and not some other value that is read back. */
    boolean isKey(Column column) {
        // MySQL's drivers return the auto-increment column, whichever one was asked for.
        Optional<Column> automatic = first(other ->
                other.automatic() && (dialect.isMySqlOrMariaDb() || primaryKey.isEmpty() || isInPrimaryKey(other)));
        return column.automatic() || (automatic.isEmpty() && (primaryKey.isEmpty() || isInPrimaryKey(column)));
    }

    public boolean hasColumnNamedLike(String property) {
        return first(column -> column.isNamedLike(property)).isPresent();
    }

    /** Whether a new row can conflict with one that has another value in this column. */
    public boolean hasUniqueKeyWithout(Column column) {
        return uniqueKeys.stream().anyMatch(key -> !key.contains(column.name()));
    }

    /** How the database could generate the column's values; null if it cannot. */
    public @Nullable String generation(Column column) {
        if (column.automatic() || column.computed()) {
            return "the database generates " + column.name();
        } else if (column.hasComputedDefault()) {
            return column.name() + " has the default " + column.defaultValue();
        }
        return otherKeySource.mayFillIds() ? otherKeySource.description() : null;
    }

    private Optional<Column> first(Predicate<Column> wanted) {
        return columns.stream().filter(wanted).findFirst();
    }
}
