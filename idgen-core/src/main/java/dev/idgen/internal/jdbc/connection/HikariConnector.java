package dev.idgen.internal.jdbc.connection;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import com.zaxxer.hikari.util.DriverDataSource;
import com.zaxxer.hikari.util.PropertyElf;
import com.zaxxer.hikari.util.UtilityElf;
import dev.idgen.jdbc.JdbcSegmentStore.Connector;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens connections as a HikariCP pool would, from its settings of that moment, without touching the pool. */
final class HikariConnector implements Connector {
    private final HikariDataSource pool;

    record UserAndPassword(@Nullable String user, @Nullable String password) {}

    HikariConnector(DataSource pool) {
        this.pool = (HikariDataSource) pool;
    }

    /** What JNDI supplies is the container's pool, which cannot be bypassed. */
    static boolean accepts(DataSource pool) {
        return ((HikariDataSource) pool).getDataSourceJNDI() == null;
    }

    @Override
    public Connection connect() throws SQLException {
        UserAndPassword login = currentLogin();
        DataSource source = unpooled(login);
        Connection connection =
                login.user() == null ? source.getConnection() : source.getConnection(login.user(), login.password());
        return Logins.setUp(connection, this::prepare);
    }

    private DataSource unpooled(UserAndPassword login) {
        if (pool.getDataSource() != null) {
            return pool.getDataSource();
        }
        if (pool.getDataSourceClassName() != null) {
            DataSource source = UtilityElf.createInstance(pool.getDataSourceClassName(), DataSource.class);
            PropertyElf.setTargetFromProperties(source, pool.getDataSourceProperties());
            return source;
        }
        return new DriverDataSource(
                pool.getJdbcUrl(),
                pool.getDriverClassName(),
                pool.getDataSourceProperties(),
                login.user(),
                login.password());
    }

    /** Rotating passwords come from a provider since HikariCP 7, and from an overridden getter before. */
    UserAndPassword currentLogin() {
        Credentials credentials;
        if (methods("getCredentialsProvider").findAny().isPresent() && pool.getCredentialsProvider() != null) {
            credentials = pool.getCredentialsProvider().getCredentials();
        } else if (methods("getCredentials")
                .anyMatch(method -> HikariDataSource.class.isAssignableFrom(method.getDeclaringClass()))) {
            credentials = pool.getCredentials();
        } else {
            return new UserAndPassword(pool.getUsername(), pool.getPassword());
        }
        return new UserAndPassword(credentials.getUsername(), credentials.getPassword());
    }

    private Stream<Method> methods(String name) {
        return Arrays.stream(pool.getClass().getMethods())
                .filter(method -> method.getName().equals(name));
    }

    /** These decide which table the counters' name means. */
    private Connection prepare(Connection connection) throws SQLException {
        if (pool.getCatalog() != null) {
            connection.setCatalog(pool.getCatalog());
        }
        if (pool.getSchema() != null) {
            connection.setSchema(pool.getSchema());
        }
        if (pool.getConnectionInitSql() != null) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(pool.getConnectionInitSql());
            }
        }
        return connection;
    }
}
