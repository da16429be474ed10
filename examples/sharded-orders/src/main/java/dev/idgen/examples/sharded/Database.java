package dev.idgen.examples.sharded;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A real database, reached without ShardingSphere. */
record Database(String url, String username, String password) {

    HikariDataSource newPool() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setUsername(username);
        pool.setPassword(password);
        pool.setMaximumPoolSize(2);
        return pool;
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(url, username, password);
    }
}
