package dev.idgen.hibernate.internal.ids;

import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.IdSequence;
import dev.idgen.hibernate.internal.mapping.IdMapping;
import dev.idgen.internal.access.SequenceInternals;
import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.KeyColumn;
import dev.idgen.internal.table.StartValue;
import dev.idgen.internal.table.TableBindings;
import jakarta.persistence.EntityManagerFactory;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;

/** The ids of all entities in one factory. */
public final class FactoryIds {
    private final SessionFactoryImplementor factory;
    private final Supplier<IdAllocator> allocator;
    private final Runnable closeAllocator;
    private final TableBindings bindings;
    private final List<IdMapping> mappings;
    private final Map<IdMapping, EntityIds> entities = new HashMap<>();

    /** Does no I/O, and does not ask for the allocator. */
    public FactoryIds(
            SessionFactoryImplementor factory,
            List<IdMapping> mappings,
            Supplier<IdAllocator> allocator,
            Runnable closeAllocator) {
        this.factory = factory;
        this.mappings = mappings;
        this.allocator = allocator;
        this.closeAllocator = closeAllocator;
        this.bindings = new TableBindings(allocator);
        for (IdMapping mapping : mappings) {
            entities.put(mapping, new EntityIds(mapping, factory, sourcesOf(mapping)));
        }
    }

    /**
     * Looks up an open factory, which may also be a framework's proxy.
     *
     * @throws IllegalStateException if the factory is closed
     */
    public static FactoryIds of(EntityManagerFactory factory) {
        SessionFactoryImplementor hibernate = factory.unwrap(SessionFactoryImplementor.class);
        return IdgenService.in(hibernate.getServiceRegistry()).idsOf(hibernate);
    }

    private BiFunction<Object, KeyColumn, IdSource> sourcesOf(IdMapping mapping) {
        IdFormat format = mapping.idFormat();
        if (format != null) {
            List<KeyColumn> columns =
                    columnsOf(mappings.stream().filter(other -> other.format().equals(mapping.format())));
            return (tenant, column) -> bindings.numbers(tenant, column, format, connection -> columns);
        }
        String key = mapping.counterKey();
        List<KeyColumn> columns = columnsOf(onKey(key));
        StartValue start = new StartValue(startAbove(key), onKey(key).anyMatch(IdMapping::startsAboveItsRows));
        return (tenant, column) -> bindings.ids(tenant, column, key, connection -> columns, start);
    }

    /** The mappings with plain ids from a key, in any letter case. */
    private Stream<IdMapping> onKey(String key) {
        return mappings.stream()
                .filter(mapping ->
                        mapping.format().isEmpty() && mapping.counterKey().equalsIgnoreCase(key.strip()));
    }

    private List<KeyColumn> columnsOf(Stream<IdMapping> chosen) {
        return chosen.flatMap(mapping -> mapping.entity().getIdentityTables().stream()
                        .map(table -> mapping.keyColumn(table, factory.getSqlStringGenerationContext())))
                .toList();
    }

    public List<IdMapping> mappings() {
        return mappings;
    }

    public IdAllocator allocator() {
        return allocator.get();
    }

    /** The columns of a key's entities; none once Hibernate has started the key above their rows. Does no I/O. */
    public List<KeyColumn> unreadColumns(String key) {
        return bindings.hasRead(key) ? List.of() : columnsOf(onKey(key));
    }

    /** The highest start value in the mappings of a key, or 0. */
    public long startAbove(String key) {
        return onKey(key).mapToLong(IdMapping::startAbove).reduce(0, Math::max);
    }

    /**
     * The key's sequence, above its entities' rows and fitted to their widest column, so that its {@code skipPast}
     * refuses a value that would leave them all without ids. Empty if no entity has the key. May read the tables.
     */
    public Optional<IdSequence> sequence(String key) {
        List<IdMapping> onKey = onKey(key).toList();
        if (onKey.isEmpty()) {
            return Optional.empty();
        }
        try (Session session = factory.openSession()) {
            SharedSessionContractImplementor internal = session.unwrap(SharedSessionContractImplementor.class);
            long widest = onKey.stream()
                    .mapToLong(mapping -> idsFor(mapping).maxValue(internal))
                    .reduce(1, Math::max);
            IdSequence sequence = allocator().sequence(onKey.get(0).counterKey());
            SequenceInternals.of(sequence).fitTo(widest);
            return Optional.of(sequence);
        }
    }

    EntityIds idsFor(IdMapping mapping) {
        return Objects.requireNonNull(entities.get(mapping), "The generator belongs to another factory");
    }

    void insertFailed(String table, SQLException failure) {
        entities.values().forEach(ids -> ids.insertFailed(table, failure));
    }

    void close() {
        closeAllocator.run();
    }
}
