package dev.idgen.spring.internal.jpa;

import dev.idgen.hibernate.SegmentIds;
import dev.idgen.hibernate.internal.ids.FactoryIds;
import dev.idgen.internal.table.KeyColumn;
import dev.idgen.spring.internal.table.Writer;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.hibernate.engine.spi.SessionFactoryImplementor;

/** One factory's tables. {@code factory} waits if the factory is being built in the background. */
record HibernateWriter(Supplier<EntityManagerFactory> factory) implements Writer {

    @Override
    public List<DatabaseTables> unreadTables(String key) {
        return hibernate().flatMap(hibernate -> unreadTables(hibernate, key)).stream()
                .toList();
    }

    private static Optional<DatabaseTables> unreadTables(SessionFactoryImplementor hibernate, String key) {
        List<KeyColumn> columns = FactoryIds.of(hibernate).unreadColumns(key);
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        // A factory with a database for each tenant has no such provider.
        ConnectionProvider provider = hibernate.getServiceRegistry().getService(ConnectionProvider.class);
        DataSource database = provider != null && provider.isUnwrappableAs(DataSource.class)
                ? provider.unwrap(DataSource.class)
                : null;
        return Optional.of(new DatabaseTables(database, connection -> columns));
    }

    @Override
    public long startAbove(String key) {
        return hibernate()
                .map(hibernate -> FactoryIds.of(hibernate).startAbove(key))
                .orElse(0L);
    }

    @Override
    public boolean uses(String key) {
        return hibernate().stream()
                .flatMap(hibernate -> FactoryIds.of(hibernate).mappings().stream())
                .anyMatch(mapping -> key.equalsIgnoreCase(mapping.counterKey()));
    }

    @Override
    public Optional<String> keyOfTable(String name) {
        return hibernate().stream()
                .flatMap(hibernate -> SegmentIds.of(hibernate).tables().stream())
                .filter(table -> table.name().equalsIgnoreCase(name))
                .map(SegmentIds.Table::key)
                .findFirst();
    }

    private Optional<SessionFactoryImplementor> hibernate() {
        return factory.get() instanceof SessionFactoryImplementor hibernate && hibernate.isOpen()
                ? Optional.of(hibernate)
                : Optional.empty();
    }
}
