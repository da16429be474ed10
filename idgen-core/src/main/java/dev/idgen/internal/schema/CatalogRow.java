package dev.idgen.internal.schema;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * A row of the catalog, by the labels of its columns in upper case. Drivers leave out columns that JDBC asks for, and
 * some can be read only once and in order, so each row is copied. What is NULL or missing reads as the empty text.
 */
record CatalogRow(Map<String, String> byLabel) {
    String get(String label) {
        return byLabel.getOrDefault(label, "");
    }

    static List<String> values(ResultSet lookUp, String label) throws SQLException {
        return readAndClose(lookUp).stream().map(row -> row.get(label)).toList();
    }

    static List<CatalogRow> readAndClose(ResultSet result) throws SQLException {
        try (result) {
            ResultSetMetaData columns = result.getMetaData();
            List<CatalogRow> rows = new ArrayList<>();
            while (result.next()) {
                Map<String, String> row = new HashMap<>();
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    String label = columns.getColumnLabel(i).toUpperCase(Locale.ROOT);
                    row.put(label, Objects.toString(result.getString(i), ""));
                }
                rows.add(new CatalogRow(row));
            }
            return rows;
        }
    }
}
