package dev.idgen.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * What the first connection tells of the counters' database.
 *
 * @param location for the log, with no credentials
 */
record Database(Dialect dialect, String location, boolean needsFlush) {
    /** Some drivers take a password before the host or inside parentheses; such an address is not shown. */
    private static final Pattern MAY_HOLD_A_LOGIN = Pattern.compile("[@(=]");

    static Database of(Connection connection, Duration timeout) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        String url = Objects.requireNonNullElse(metadata.getURL(), "");
        String address = url.split("[?;]", 2)[0];
        boolean safe = !url.contains("@") && !MAY_HOLD_A_LOGIN.matcher(address).find();
        StringJoiner location = new StringJoiner(", ").add(safe ? address : metadata.getDatabaseProductName());
        if (connection.getCatalog() != null) {
            location.add("database " + connection.getCatalog());
        }
        if (connection.getSchema() != null) {
            location.add("schema " + connection.getSchema());
        }
        Session session = new Session(connection, Dialect.of(metadata), timeout);
        return new Database(session.dialect(), location.toString(), WriteDelay.needsFlush(session, url));
    }
}
