package dev.idgen.internal.jdbc.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A name from SQL, for look-ups in the catalog that would rather find too much than too little. */
public record UnquotedName(@Nullable String qualifier, String name) {
    public static UnquotedName of(String written) {
        List<String> parts = List.of(written.replaceAll("[\"`\\[\\]]", "").split("\\.", -1));
        return new UnquotedName(parts.size() < 2 ? null : parts.get(parts.size() - 2), parts.get(parts.size() - 1));
    }

    /**
     * Asks the catalog about this table, in each letter case in which a database may have stored its name.
     *
     * @param query takes one spelling, and gives rows with a {@code TABLE_NAME}
     * @param reader makes something of a row, or passes over it
     */
    public <T> List<T> lookUp(SqlFunction<String, ResultSet> query, SqlFunction<ResultSet, Optional<T>> reader)
            throws SQLException {
        List<T> found = new ArrayList<>();
        for (String spelling :
                Set.copyOf(List.of(name, name.toLowerCase(Locale.ROOT), name.toUpperCase(Locale.ROOT)))) {
            try (ResultSet rows = query.apply(spelling)) {
                while (rows.next()) {
                    // Most queries take the name as a pattern, in which _ is any character.
                    if (name.equalsIgnoreCase(rows.getString("TABLE_NAME"))) {
                        reader.apply(rows).ifPresent(found::add);
                    }
                }
            }
        }
        return found;
    }
}
