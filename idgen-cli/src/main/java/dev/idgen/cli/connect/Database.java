package dev.idgen.cli.connect;

import dev.idgen.internal.config.CounterLocation;
import dev.idgen.jdbc.JdbcSegmentStore.Connector;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A database that the operator has named. Its failures to connect show neither its URL nor its password. */
public final class Database implements Connector {
    static final Pattern PASSWORD_IN_URL = Pattern.compile("(?i)[?&;](?:password|pwd)=([^&;]*)");

    private final Address address;
    private final Login login;
    private final Connector connector;

    Database(Address address, Login login, Drivers drivers) {
        this.address = address;
        this.login = login;
        String url = address.url();
        Properties properties = CounterLocation.login(null, login.user(), login.password());
        Optional<Driver> own = drivers.accepting(url);
        if (own.isEmpty() && url.startsWith(MySqlUrl.SCHEME)) {
            MySqlUrl mySql = new MySqlUrl(url);
            Driver mariaDb = drivers.accepting(mySql.forMariaDb()).orElseThrow();
            connector = () -> mySql.connect(mariaDb, properties);
        } else {
            Driver driver = own.orElseThrow(() -> address.refusal("No driver accepts the URL. Check its form. For a"
                    + " database other than MariaDB, MySQL, PostgreSQL or H2, add --driver JAR."));
            connector = () -> driver.connect(url, (Properties) properties.clone());
        }
    }

    /** Opens a connection in auto-commit, which the caller closes. */
    @Override
    public Connection connect() throws SQLException {
        try {
            return connector.connect();
        } catch (SQLException e) {
            throw new SQLException(describe(e), e.getSQLState(), e.getErrorCode());
        } catch (RuntimeException e) {
            throw new SQLException(describe(e), "08001");
        }
    }

    private String describe(Exception failure) {
        String message = String.valueOf(failure.getMessage()).replace(address.url(), "<URL>");
        Matcher inUrl = PASSWORD_IN_URL.matcher(address.url());
        String password = inUrl.find() ? inUrl.group(1) : login.password();
        if (password != null && !password.isEmpty()) {
            message = message.replaceAll("(?<!\\w)" + Pattern.quote(password) + "(?!\\w)", "***");
        }
        return "No connection to the database of " + address.origin() + ": " + message;
    }
}
