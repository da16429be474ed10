package dev.idgen.spring.internal.table;

import dev.idgen.internal.config.DataSources;
import dev.idgen.internal.jdbc.connection.ConnectionSource;
import dev.idgen.internal.jdbc.connection.ConnectionSource.Limits;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Predicate;
import javax.sql.DataSource;

/** Where to look for the tables that no JPA entity maps, and whether MyBatis or Spring Data JDBC has read them. */
public final class Databases {

    private final Set<DataSource> databases = new CopyOnWriteArraySet<>();
    private final List<Predicate<String>> readers = new CopyOnWriteArrayList<>();

    public void add(DataSource database) {
        databases.add(database);
    }

    /** Names a writer of such tables, by its answer to whether it has read those of a key. */
    public void addReader(Predicate<String> hasRead) {
        readers.add(hasRead);
    }

    /** Runs {@code work} on a connection beside the application's pool where that is possible, and else on one from it. */
    static <T> T readBesidePool(DataSource database, Duration timeout, ConnectionSource.Work<T> work)
            throws SQLException {
        ConnectionSource connections = ConnectionSource.of(DataSources.withoutProxies(database));
        try {
            return connections.withConnection(new Limits(timeout, timeout, timeout), work);
        } finally {
            connections.disconnect();
        }
    }

    List<DataSource> all() {
        return List.copyOf(databases);
    }

    /** None once a writer has read the key's tables. */
    List<DataSource> unread(String key) {
        return readers.stream().anyMatch(hasRead -> hasRead.test(key)) ? List.of() : all();
    }
}
