package dev.idgen.internal.jdbc.connection;

import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.DataSources;
import dev.idgen.internal.jdbc.sql.SqlErrors;
import dev.idgen.jdbc.JdbcSegmentStore.Connector;
import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * One way to get a connection.
 *
 * @param connector may block for ever, so the store calls it through {@link Logins}
 * @param url if it is known, so that a failed login can be explained without showing a password in it
 * @param credentials a value that changes when the user or password does, if that can be seen
 */
record Opener(Connector connector, Supplier<Optional<String>> url, Supplier<Object> credentials) {
    /** The words of DriverManager and of HikariCP. */
    private static final Pattern NO_DRIVER = Pattern.compile("No suitable driver|claims to not accept");

    Opener(Connector connector, Supplier<Optional<String>> url) {
        this(connector, url, () -> "");
    }

    static Opener of(String url, Properties given) {
        Properties properties = new Properties();
        given.stringPropertyNames().forEach(name -> properties.put(name, given.getProperty(name)));
        // Drivers overlook a number or a flag that is not text. Other objects, such as a token provider, stay whole.
        given.forEach((name, value) ->
                properties.put(name, value instanceof Number || value instanceof Boolean ? value.toString() : value));
        // Not DriverManager.getConnection, whose errors show the URL and any password in it.
        Connector connector = () -> DriverManager.getDriver(url).connect(url, (Properties) properties.clone());
        return new Opener(connector, () -> Optional.of(url));
    }

    /** Opens connections that the pool does not count, if it is one that allows that. */
    static Optional<Opener> beside(DataSource pool) {
        if (DataSources.isAgroal(pool)) {
            AgroalConnector agroal = new AgroalConnector(pool);
            return Optional.of(new Opener(agroal, agroal::url));
        }
        Supplier<Optional<String>> url = () -> DataSources.urlOf(pool);
        for (Class<?> type = pool.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(DataSources.HIKARI) && HikariConnector.accepts(pool)) {
                HikariConnector hikari = new HikariConnector(pool);
                return Optional.of(new Opener(hikari, url, hikari::currentLogin));
            }
            if (type.getName().equals(DataSources.DRUID)) {
                Class<?> druid = type;
                return Optional.of(new Opener(() -> connectLikeDruid(pool, druid), url));
            }
        }
        return Optional.empty();
    }

    /** Druid itself opens the connection, with its filters, passwords and initial SQL. */
    private static Connection connectLikeDruid(DataSource pool, Class<?> druid) throws SQLException {
        try {
            druid.getMethod("init").invoke(pool);
            Object opened = druid.getMethod("createPhysicalConnection").invoke(pool);
            return (Connection)
                    opened.getClass().getMethod("getPhysicalConnection").invoke(opened);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new SQLException("This version of Druid cannot open a connection for idgen", e);
        }
    }

    /** Throws if the URL is why a login failed, since no retry can cure that. */
    void refuseBadUrl(SQLException failure) {
        String text = url.get().orElse(null);
        if (text != null && (SqlErrors.isBadUrl(failure) || isRejected(text, failure))) {
            throw new StoreSetupException(
                    "No JDBC driver accepts the database's URL, which starts with \""
                            + text.replaceFirst("(?s)^(jdbc:[\\w-]+:)?.*", "$1") + "\": " + failure.getMessage() + ".",
                    "Check the URL, and that its driver is on the class path.",
                    failure);
        }
    }

    /** Drivers report a bad URL as they do a silent server. Asked for its properties, they parse it with no I/O. */
    private static boolean isRejected(String url, SQLException failure) {
        Driver driver;
        try {
            driver = DriverManager.getDriver(url);
        } catch (SQLException noDriver) {
            // A DataSource may have a driver that DriverManager cannot see, so only its own failure counts.
            return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                    .anyMatch(cause -> NO_DRIVER
                            .matcher(String.valueOf(cause.getMessage()))
                            .find());
        }
        try {
            driver.getPropertyInfo(url, new Properties());
            return false;
        } catch (SQLException | RuntimeException e) {
            return !(e instanceof SQLFeatureNotSupportedException || e instanceof UnsupportedOperationException);
        }
    }
}
