package dev.idgen.testing;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** One test's own database. Its user has every right. */
public final class TestDatabase implements AutoCloseable {
    private final Engine engine;
    private final String url;
    private final String user;
    private final String password;
    private final Consumer<TestDatabase> discard;
    private final List<HikariDataSource> pools = new CopyOnWriteArrayList<>();

    TestDatabase(Engine engine, String url, String user, String password, Consumer<TestDatabase> discard) {
        this.engine = engine;
        this.url = url;
        this.user = user;
        this.password = password;
        this.discard = discard;
    }

    public Engine engine() {
        return engine;
    }

    public String url() {
        return url;
    }

    public String user() {
        return user;
    }

    public String password() {
        return password;
    }

    /** The same database by another URL: with parameters, through a proxy, or through another driver. */
    public TestDatabase withUrl(String otherUrl) {
        return new TestDatabase(engine, otherUrl, user, password, database -> {});
    }

    /** The database's name on its server, for PostgreSQL, MariaDB and MySQL. */
    public String name() {
        return address().getPath().substring(1);
    }

    URI address() {
        return URI.create(url.substring("jdbc:".length()));
    }

    /** Opens a connection in auto-commit, which the caller closes. */
    public Connection connect() throws SQLException {
        Properties login = driverProperties();
        login.setProperty("user", user);
        login.setProperty("password", password);
        return DriverManager.getConnection(url, login);
    }

    /** A data source that opens a new connection each time. */
    public DataSource unpooled() {
        return new DriverDataSource(url, null, driverProperties(), user, password);
    }

    /** MySQL's driver would use TLS, whose handshake makes a login seven times as costly on an emulated server. */
    private Properties driverProperties() {
        Properties properties = new Properties();
        if (url.startsWith("jdbc:mysql:")) {
            properties.setProperty("sslMode", "DISABLED");
            properties.setProperty("allowPublicKeyRetrieval", "true");
        }
        return properties;
    }

    /** A pool of at most {@code size} connections, closed with this database. */
    public HikariDataSource pool(int size) {
        return pool(config -> config.setMaximumPoolSize(size));
    }

    /** A pool that is closed with this database. The URL and credentials are set before {@code customizer} runs. */
    public HikariDataSource pool(Consumer<HikariConfig> customizer) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setUsername(user);
        config.setPassword(password);
        config.setDataSourceProperties(driverProperties());
        config.setMinimumIdle(1);
        customizer.accept(config);
        HikariDataSource pool = new HikariDataSource(config);
        pools.add(pool);
        return pool;
    }

    /** Runs the statements in order on one new connection, in auto-commit. */
    public void execute(String... sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String each : sql) {
                statement.execute(each);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(engine + " refused " + String.join("; ", sql), e);
        }
    }

    /** The first column of a query that must return exactly one row. */
    public long queryLong(String sql) {
        List<Long> values = queryLongs(sql);
        if (values.size() != 1) {
            throw new IllegalStateException("Expected one row but got " + values.size() + " from " + sql);
        }
        return values.get(0);
    }

    /** The first column of every row. NULL reads as 0, as in JDBC. */
    public List<Long> queryLongs(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<Long> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getLong(1));
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(engine + " refused " + sql, e);
        }
    }

    @Override
    public void close() {
        pools.forEach(HikariDataSource::close);
        discard.accept(this);
    }

    @Override
    public String toString() {
        return engine.name();
    }
}
