package dev.idgen.jdbc;

import dev.idgen.StoreSetupException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** H2 and HSQLDB by default confirm a commit before it is in the file, so a crash would hand its ids out again. */
final class WriteDelay {
    private static final String H2_NEEDS_ADMIN = "90040";

    private WriteDelay() {}

    /** Whether each change needs a {@link #flush}. Throws where there is no way to flush. */
    static boolean needsFlush(Session session, String url) throws SQLException {
        if (url.toLowerCase(Locale.ROOT).matches("jdbc:\\w+:(.*/)?mem:.*")) {
            return false;
        }
        if (session.dialect() == Dialect.HSQLDB
                && !says(
                        session,
                        "false",
                        "select property_value from information_schema.system_properties"
                                + " where property_name = 'hsqldb.write_delay'")) {
            throw refusal("SET FILES WRITE DELAY FALSE", null);
        }
        return session.dialect() == Dialect.H2
                && !says(
                        session,
                        "0",
                        "select setting_value from information_schema.settings"
                                + " where setting_name = 'WRITE_DELAY'");
    }

    static void flush(Session session) throws SQLException {
        try {
            session.update("checkpoint sync", List.of());
        } catch (SQLException e) {
            if (H2_NEEDS_ADMIN.equals(e.getSQLState())) {
                throw refusal("SET WRITE_DELAY 0", e);
            }
            throw e;
        }
    }

    private static boolean says(Session session, String value, String query) throws SQLException {
        List<String> values = new ArrayList<>();
        session.query(query, List.of(), row -> values.add(row.getString(1)));
        return values.contains(value);
    }

    private static StoreSetupException refusal(String statement, @Nullable SQLException cause) {
        return new StoreSetupException(
                "The counters' database delays its writes, so ids would repeat after a crash.",
                "As its administrator, run: " + statement,
                cause);
    }
}
