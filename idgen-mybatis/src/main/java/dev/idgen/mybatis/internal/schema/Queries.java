package dev.idgen.mybatis.internal.schema;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Small queries, whose values are read as text. */
final class Queries {
    private Queries() {}

    static List<String> firstColumn(Connection connection, String query, List<?> arguments) throws SQLException {
        return rows(connection, query, arguments).stream()
                .map(row -> row.get(0))
                .toList();
    }

    static List<List<String>> rows(Connection connection, String query, List<?> arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int i = 0; i < arguments.size(); i++) {
                statement.setObject(i + 1, arguments.get(i));
            }
            List<List<String>> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(result.getString(i));
                    }
                    rows.add(row);
                }
            }
            return rows;
        }
    }
}
