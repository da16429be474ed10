package dev.idgen.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;

/** Where a store gets connections that are in auto-commit, read-write, and give up on a silent server. */
interface Connections {
    /** One use of a connection. */
    interface Lease extends AutoCloseable {
        Connection connection();

        /** Says that the work succeeded, so the connection is fit to be used again. */
        default void keep() {}

        @Override
        void close() throws SQLException;
    }

    Lease lease(Duration networkTimeout) throws SQLException;

    default Optional<String> timeoutHint() {
        return Optional.empty();
    }

    default void disconnect() {}

    /** Private connections where the pool can say how to open them; else the pool's own. */
    static Connections of(DataSource dataSource) {
        // By name, since neither pool need be on the class path.
        for (Class<?> type = dataSource.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals("com.zaxxer.hikari.HikariDataSource") && HikariConnector.accepts(dataSource)) {
                return new PrivateConnections(new HikariConnector(dataSource));
            }
            if (type.getName().equals("com.alibaba.druid.pool.DruidDataSource")) {
                return new PrivateConnections(new DruidConnector(dataSource, type));
            }
        }
        return new SharedConnections(dataSource);
    }
}
