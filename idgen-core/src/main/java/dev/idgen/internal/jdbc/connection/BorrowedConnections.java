package dev.idgen.internal.jdbc.connection;

import dev.idgen.internal.config.DataSources;
import dev.idgen.internal.jdbc.sql.Cleanup;
import dev.idgen.jdbc.JdbcSegmentStore.Connector;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.DataSource;

/** Borrows from the application's DataSource for each call, and gives the connection back as it came. */
final class BorrowedConnections extends ConnectionSource {
    private final Logins logins;
    private volatile boolean lastBorrowSucceeded = true;

    BorrowedConnections(DataSource dataSource) {
        // A lazy proxy logs in only at its first use, and that must happen within the time limit too.
        Connector borrow = () -> Logins.setUp(dataSource.getConnection(), Connection::getMetaData);
        this.logins = new Logins(new Opener(borrow, () -> DataSources.urlOf(dataSource)));
    }

    @Override
    public <T> T withConnection(Limits limits, Work<T> work) throws SQLException {
        lastBorrowSucceeded = false;
        try (Connection connection = logins.open(limits.login())) {
            lastBorrowSucceeded = true;
            try (Cleanup unused = prepare(connection, limits.network())) {
                return work.run(connection, true);
            }
        }
    }

    @Override
    public void disconnect() {
        logins.forgetRefusal();
    }

    @Override
    public Optional<String> timeoutHint() {
        return lastBorrowSucceeded
                ? Optional.empty()
                : Optional.of("idgen shares the application's pool and got no connection from it; callers that wait"
                        + " for ids may be holding them all. Give the counters their own DataSource"
                        + " (idgen.datasource.url), or pass the HikariCP, Druid or Agroal pool itself.");
    }
}
