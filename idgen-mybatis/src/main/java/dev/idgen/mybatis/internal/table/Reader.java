package dev.idgen.mybatis.internal.table;

import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** Runs a query on some connection, and gives its first column as text. NULL reads as the empty text. */
@FunctionalInterface
public interface Reader {
    List<String> firstColumn(String query, Object... arguments) throws SQLException;

    static Reader on(Connection connection) {
        return (query, arguments) -> SqlRunner.on(connection, Duration.ZERO)
                .rows(query, row -> Objects.toString(row.getString(1), ""), arguments);
    }
}
