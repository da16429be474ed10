package dev.idgen.internal.jdbc.connection;

import dev.idgen.jdbc.JdbcSegmentStore.Connector;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.AgroalPoolInterceptor;
import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration;
import io.agroal.api.configuration.AgroalDataSourceConfiguration.DataSourceImplementation;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;

/** Has Agroal open connections with a pool's settings, but outside that pool and outside any JTA transaction. */
final class AgroalConnector implements Connector {
    private final AgroalDataSource pool;

    AgroalConnector(DataSource pool) {
        this.pool = (AgroalDataSource) pool;
    }

    /** A pool-less DataSource holds nothing but the connection that it has lent, so it needs no closing. */
    @Override
    public Connection connect() throws SQLException {
        AgroalDataSource unpooled = AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                .dataSourceImplementation(DataSourceImplementation.AGROAL_POOLLESS)
                .connectionPoolConfiguration(own -> own.maxSize(1).connectionFactoryConfiguration(this::settings)));
        unpooled.setPoolInterceptors(interceptors());
        return unpooled.getConnection();
    }

    Optional<String> url() {
        return Optional.ofNullable(settings().jdbcUrl()).filter(url -> !url.isEmpty());
    }

    private AgroalConnectionFactoryConfiguration settings() {
        return pool.getConfiguration().connectionPoolConfiguration().connectionFactoryConfiguration();
    }

    /** They may choose the schema, and so the counter table. */
    private List<AgroalPoolInterceptor> interceptors() {
        try {
            return pool.getPoolInterceptors();
        } catch (NullPointerException none) {
            // Agroal fails like this if the pool was never given any.
            return List.of();
        }
    }
}
