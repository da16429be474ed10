package dev.idgen.internal.jdbc.connection;

import dev.idgen.StoreSetupException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens connections from a JDBC URL. */
final class UrlConnector implements ConnectionOpener {
    private static final Pattern SCHEME = Pattern.compile("^jdbc:[\\w-]+:");

    private final String url;
    private final Properties properties = new Properties();

    UrlConnector(String url, Properties given) {
        this.url = url.strip();
        given.stringPropertyNames().forEach(name -> properties.put(name, given.getProperty(name)));
        // Drivers overlook a number or a flag that is not text. Other objects, such as a token provider, stay whole.
        given.forEach((name, value) ->
                properties.put(name, value instanceof Number || value instanceof Boolean ? value.toString() : value));
    }

    @Override
    public String url() {
        return url;
    }

    @Override
    public Connection open() throws SQLException {
        // Not DriverManager.getConnection, whose errors show the URL and any password in it.
        return driver().connect(url, (Properties) properties.clone());
    }

    private Driver driver() {
        try {
            return DriverManager.getDriver(url);
        } catch (SQLException e) {
            throw new StoreSetupException(
                    "No JDBC driver accepts the counters' URL, which starts with \"" + scheme(url) + "\".",
                    "Check the URL, and that its driver is on the class path.",
                    e);
        }
    }

    private static String scheme(String url) {
        Matcher scheme = SCHEME.matcher(url);
        return scheme.find() ? scheme.group() : "";
    }
}
