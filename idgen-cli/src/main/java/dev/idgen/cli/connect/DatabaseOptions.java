package dev.idgen.cli.connect;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin of a command that needs the application's tables as well as the counters. */
public final class DatabaseOptions {
    private static final Duration LONGEST_QUERY = Duration.ofMinutes(10);

    @Mixin
    StoreOptions stores;

    @Option(
            names = "--database",
            paramLabel = "URL",
            description = "The JDBC URL of the application's tables. Default: the store, if there is just one.")
    @Nullable
    String url;

    /** Does not connect yet. The caller closes the result. */
    public Stores openStores() {
        return stores.open();
    }

    /** Connects to the application's database, in auto-commit. The caller closes the result. */
    public Connection connect() throws SQLException {
        Connection connection = stores.database(url).connect();
        try {
            // A locked table or a silent server must not hold a pipeline for ever.
            connection.setNetworkTimeout(Runnable::run, (int) LONGEST_QUERY.toMillis());
        } catch (SQLFeatureNotSupportedException e) {
            // Some embedded databases have no such timeout, and no network either.
        }
        return connection;
    }
}
