package dev.idgen.internal.jdbc.connection;

import dev.idgen.StoreSetupException;
import dev.idgen.jdbc.JdbcSegmentStore.Connector;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens connections from a JDBC URL. */
final class UrlConnector implements Connector {
    private static final Pattern SCHEME = Pattern.compile("^jdbc:[\\w-]+:");

    /** Without these a server that accepts the socket and says nothing would hold the login for ever. */
    private static final Map<String, Map<String, String>> LOGIN_TIMEOUTS = Map.of(
            "jdbc:mysql:", Map.of("connectTimeout", "5000", "socketTimeout", "5000"),
            "jdbc:mariadb:", Map.of("connectTimeout", "5000", "socketTimeout", "5000"),
            "jdbc:postgresql:", Map.of("connectTimeout", "5", "socketTimeout", "5"),
            "jdbc:oracle:", Map.of("oracle.net.CONNECT_TIMEOUT", "5000", "oracle.jdbc.ReadTimeout", "5000"));

    private final String url;
    private final Properties properties;

    UrlConnector(String url, Properties properties) {
        this.url = url.strip();
        this.properties = withLoginTimeouts(this.url, properties);
    }

    /** A copy of {@code given} with the driver's timeouts added where they are not set. */
    static Properties withLoginTimeouts(String url, Properties given) {
        Properties properties = new Properties();
        properties.putAll(LOGIN_TIMEOUTS.getOrDefault(scheme(url), Map.of()));
        given.stringPropertyNames().forEach(name -> properties.put(name, given.getProperty(name)));
        given.forEach((name, value) -> properties.put(name, value.toString()));
        return properties;
    }

    @Override
    public Connection connect() throws SQLException {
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
