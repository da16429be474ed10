package dev.idgen.cli.tables;

import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.schema.Catalog;
import dev.idgen.internal.schema.Column;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.schema.TablePattern;
import dev.idgen.internal.schema.TableShape;
import dev.idgen.internal.table.KeyColumn;
import java.sql.SQLException;
import java.util.Optional;

/** One of the application's tables, with the key and the column that the operator has given for it, if any. */
public record AppTable(Catalog catalog, SqlName name, Optional<String> givenKey, Optional<String> givenColumn) {
    public boolean matches(TablePattern pattern) {
        return pattern.matches(name.folded());
    }

    public String key() {
        return givenKey.orElse(toString());
    }

    /** Empty if no column stands out as the id, or that one holds neither numbers nor text, as a UUID does. */
    public Optional<KeyColumn> idColumn() throws SQLException {
        TableShape shape = catalog.shapeOf(name);
        Optional<Column> column = givenColumn.isEmpty() ? shape.idColumn() : shape.column(givenColumn.get());
        if (column.isEmpty() && givenColumn.isPresent()) {
            throw new CommandException(
                    "The table " + Keys.quote(toString()) + " has no column " + Keys.quote(givenColumn.get()) + ".");
        }
        return column.filter(Column::holdsIds).map(id -> new KeyColumn(name.toString(), id.quotedName()));
    }

    /** The name as the catalog spells it. */
    @Override
    public String toString() {
        return name.last().unquoted();
    }
}
