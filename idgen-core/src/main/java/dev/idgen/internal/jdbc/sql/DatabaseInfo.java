package dev.idgen.internal.jdbc.sql;

import dev.idgen.StoreSetupException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the first connection tells of the counters' database.
 *
 * @param location for the log, with no credentials
 */
public record DatabaseInfo(SqlDialect dialect, String location, boolean inMemory) {
    /** Some drivers take a password before the host or inside parentheses; such an address is not shown. */
    private static final Pattern MAY_HOLD_A_LOGIN = Pattern.compile("[@(=]");

    private static final String H2_NEEDS_ADMIN = "90040";
    private static final String H2_WRITE_DELAY =
            "select setting_value from information_schema.settings where setting_name = 'WRITE_DELAY'";
    private static final String HSQLDB_WRITE_DELAY = "select property_value from information_schema.system_properties"
            + " where property_name = 'hsqldb.write_delay'";

    public static DatabaseInfo of(Connection connection, Duration timeout) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        StringJoiner location = new StringJoiner(", ").add(address(metadata));
        if (connection.getCatalog() != null) {
            location.add("database " + connection.getCatalog());
        }
        if (connection.getSchema() != null) {
            location.add("schema " + connection.getSchema());
        }
        boolean inMemory = String.valueOf(metadata.getURL()).matches("(?i)jdbc:\\w+:(.*/)?mem:.*");
        DatabaseInfo database = new DatabaseInfo(SqlDialect.of(metadata), location.toString(), inMemory);
        database.needsFlush(new SqlRunner(connection, database.dialect(), timeout, false));
        return database;
    }

    /** The URL without its options, or only the product's name if the URL may show a password. */
    public static String address(DatabaseMetaData metadata) throws SQLException {
        String url = Objects.requireNonNullElse(metadata.getURL(), "");
        String address = url.split("[?;]", 2)[0];
        boolean safe = !url.contains("@") && !MAY_HOLD_A_LOGIN.matcher(address).find();
        return safe ? address : metadata.getDatabaseProductName();
    }

    /** H2 and HSQLDB by default confirm a commit before it is in the file. Throws where there is no way to flush. */
    private boolean needsFlush(SqlRunner runner) throws SQLException {
        if (inMemory) {
            return false;
        }
        if (runner.dialect() == SqlDialect.HSQLDB && !returns(runner, HSQLDB_WRITE_DELAY, "false")) {
            throw delayedWrites("SET FILES WRITE DELAY FALSE", null);
        }
        return runner.dialect() == SqlDialect.H2 && !returns(runner, H2_WRITE_DELAY, "0");
    }

    private static boolean returns(SqlRunner runner, String query, String value) throws SQLException {
        return runner.query(query, List.of(), row -> row.getString(1)).contains(value);
    }

    /** Puts the last commit into the file, if the database does not do so itself. */
    public void flush(SqlRunner runner) throws SQLException {
        try {
            if (needsFlush(runner)) {
                runner.update("checkpoint sync", List.of());
            }
        } catch (SQLException e) {
            if (H2_NEEDS_ADMIN.equals(e.getSQLState())) {
                throw delayedWrites("SET WRITE_DELAY 0", e);
            }
            throw e;
        }
    }

    private static StoreSetupException delayedWrites(String cure, @Nullable SQLException cause) {
        return new StoreSetupException(
                "The counters' database delays its writes, so ids would repeat after a crash.",
                "As its administrator, run: " + cure,
                cause);
    }
}
