package dev.idgen.hibernate.internal.boot;

import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.CounterLocation;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import javax.sql.DataSource;
import org.hibernate.cfg.JdbcSettings;
import org.hibernate.engine.jdbc.connections.internal.ConnectionProviderInitiator;
import org.hibernate.engine.jdbc.connections.internal.UserSuppliedConnectionProviderImpl;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.hibernate.service.ServiceRegistry;
import org.jspecify.annotations.Nullable;

/** Tells {@link CounterLocation} how a factory connects to its own database. */
@SuppressWarnings("deprecation") // Hibernate translates the Jakarta settings into its own, older names.
final class CounterDatabase {
    /** The start of the class's name, which ends differently in 6.6 and 7. */
    private static final String BUILT_IN_POOL = "org.hibernate.engine.jdbc.connections.internal.DriverManager";

    private CounterDatabase() {}

    /** @throws StoreSetupException if no database is named, and the factory has no single one */
    static JdbcSegmentStore.Builder find(Map<String, Object> settings, ServiceRegistry services) {
        CounterLocation location =
                CounterLocation.from(settings, "set " + CounterLocation.DATA_SOURCE + " to a DataSource");
        return location.resolve(() -> factorysOwn(location, services.getService(ConnectionProvider.class), settings));
    }

    /** Whether the factory opens no connections itself. One that has a database for each tenant does. */
    static boolean hasNoConnections(ServiceRegistry services) {
        return services.getService(ConnectionProvider.class) instanceof UserSuppliedConnectionProviderImpl;
    }

    private static JdbcSegmentStore.Builder factorysOwn(
            CounterLocation location, @Nullable ConnectionProvider provider, Map<String, Object> settings) {
        if (provider == null || provider instanceof UserSuppliedConnectionProviderImpl) {
            throw location.unknown("the factory has no single database, as its connections come from each tenant or"
                    + " from the application");
        }
        if (provider.getClass().getName().startsWith(BUILT_IN_POOL)) {
            return likeBuiltInPool(location, settings);
        }
        if (!provider.isUnwrappableAs(DataSource.class)) {
            return location.on(ProviderDataSource.of(provider));
        }
        JdbcSegmentStore.Builder direct = location.on(provider.unwrap(DataSource.class));
        // With both, Hibernate logs in to the DataSource with credentials that the DataSource itself lacks.
        boolean separateLogin = settings.get(JdbcSettings.DATASOURCE) != null
                && (settings.get(JdbcSettings.USER) != null || settings.get(JdbcSettings.PASS) != null);
        return separateLogin ? location.on(ProviderDataSource.of(provider)) : direct;
    }

    private static JdbcSegmentStore.Builder likeBuiltInPool(CounterLocation location, Map<String, Object> settings) {
        String url = String.valueOf(settings.get(JdbcSettings.URL));
        Properties properties = ConnectionProviderInitiator.getConnectionProperties(settings);
        JdbcSegmentStore.Builder direct = location.on(url, properties);
        Object initSql = settings.get("hibernate.connection.init_sql");
        return initSql == null || initSql.toString().isBlank()
                ? direct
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
