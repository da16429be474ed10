package dev.idgen.internal.table;

import dev.idgen.internal.jdbc.sql.Savepoints;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.jdbc.sql.UnquotedName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the catalog, once, whether the constraint in an error is the primary key on a key column. */
final class PrimaryKeyNames {
    private static final Logger LOG = LoggerFactory.getLogger(PrimaryKeyNames.class);

    private final KeyColumn column;

    /** There can be several, because a search path may lead the table's name to any schema. */
    private volatile @Nullable Set<String> names;

    PrimaryKeyNames(KeyColumn column) {
        this.column = column;
    }

    boolean include(SqlRunner sql, @Nullable String constraint) {
        // What MySQL's errors quote first is the user's value, and its primary keys have no names of their own.
        if (constraint == null || sql.dialect().isMySqlOrMariaDb()) {
            return false;
        }
        try {
            Set<String> known = names;
            if (known == null) {
                known = Savepoints.around(sql, same -> read(same.connection()));
                names = known;
            }
            return known.contains(constraint);
        } catch (SQLException | RuntimeException e) {
            // The rows can still show a collision, and the insert that waits for this answer may well succeed.
            LOG.debug("Cannot read the name of the primary key on {}.", column, e);
            return false;
        }
    }

    private Set<String> read(Connection connection) throws SQLException {
        String id = UnquotedName.of(column.column()).name();
        return new HashSet<>(UnquotedName.of(column.table())
                .lookUp(
                        table -> connection.getMetaData().getPrimaryKeys(connection.getCatalog(), null, table),
                        row -> id.equalsIgnoreCase(row.getString("COLUMN_NAME"))
                                ? Optional.ofNullable(row.getString("PK_NAME"))
                                : Optional.empty()));
    }
}
