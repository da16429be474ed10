package dev.idgen.hibernate;

import dev.idgen.internal.config.CounterUrl;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.hibernate.cfg.JdbcSettings;
import org.hibernate.engine.jdbc.connections.internal.ConnectionProviderInitiator;
import org.hibernate.engine.jdbc.connections.internal.UserSuppliedConnectionProviderImpl;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.hibernate.service.ServiceRegistry;

/** Finds the way to the counters: the one that the settings name, or else the factory's own. */
@SuppressWarnings("deprecation") // Hibernate translates the Jakarta settings into its own, older names.
final class CounterDatabase {
    private static final String DATA_SOURCE = "idgen.datasource";
    static final List<String> SETTINGS =
            Stream.concat(Stream.of(DATA_SOURCE), CounterUrl.SETTINGS.stream()).toList();

    /** The start of the class's name, which ends differently in 6.6 and 7. */
    private static final String BUILT_IN_POOL = "org.hibernate.engine.jdbc.connections.internal.DriverManager";

    private CounterDatabase() {}

    static Optional<JdbcSegmentStore.Builder> find(Map<String, Object> settings, ServiceRegistry services) {
        if (SETTINGS.stream().anyMatch(name -> settings.get(name) != null)) {
            return Optional.of(named(settings));
        }
        ConnectionProvider provider = services.getService(ConnectionProvider.class);
        return provider == null || provider instanceof UserSuppliedConnectionProviderImpl
                ? Optional.empty()
                : Optional.of(behind(provider, settings));
    }

    static IllegalArgumentException unknown() {
        return new IllegalArgumentException("idgen does not know where to keep its counters: the factory has no single"
                + " database, as its connections come from each tenant or from the application. Set " + DATA_SOURCE
                + " to a DataSource, or set " + CounterUrl.URL + ".");
    }

    private static JdbcSegmentStore.Builder named(Map<String, Object> settings) {
        Object given = settings.get(DATA_SOURCE);
        Optional<CounterUrl> url = CounterUrl.from(settings);
        if (given instanceof DataSource dataSource && url.isEmpty()) {
            return JdbcSegmentStore.builder(dataSource);
        }
        if (given == null && url.isPresent()) {
            return url.get().store();
        }
        // The values stay out of the message, since a URL may hold a password.
        throw new IllegalArgumentException(
                "Set either " + DATA_SOURCE + " to a DataSource object, or " + CounterUrl.URL + ".");
    }

    private static JdbcSegmentStore.Builder behind(ConnectionProvider provider, Map<String, Object> settings) {
        if (provider.getClass().getName().startsWith(BUILT_IN_POOL)) {
            return likeBuiltInPool(settings);
        }
        // With both, Hibernate logs in to the DataSource with credentials that the DataSource itself lacks.
        boolean separateLogin = settings.get(JdbcSettings.DATASOURCE) != null
                && (settings.get(JdbcSettings.USER) != null || settings.get(JdbcSettings.PASS) != null);
        return JdbcSegmentStore.builder(
                provider.isUnwrappableAs(DataSource.class) && !separateLogin
                        ? provider.unwrap(DataSource.class)
                        : ProviderDataSource.of(provider));
    }

    private static JdbcSegmentStore.Builder likeBuiltInPool(Map<String, Object> settings) {
        String url = String.valueOf(settings.get(JdbcSettings.URL));
        Properties properties = ConnectionProviderInitiator.getConnectionProperties(settings);
        Object initSql = settings.get("hibernate.connection.init_sql");
        return initSql == null || initSql.toString().isBlank()
                ? JdbcSegmentStore.builder(url, properties)
                : JdbcSegmentStore.connectingWith(() -> connect(url, properties, initSql.toString()));
    }

    /** The statement often chooses the schema, and so the counter table. */
    private static Connection connect(String url, Properties properties, String initSql) throws SQLException {
        Connection connection = DriverManager.getConnection(url, properties);
        try (Statement statement = connection.createStatement()) {
            statement.execute(initSql);
            return connection;
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            }
        }
    }
}
