package dev.idgen.hibernate;

import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.IdSequence;
import jakarta.persistence.EntityManagerFactory;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;

/** What idgen does for one factory. */
public final class SegmentIds {
    private final SessionFactory factory;
    private final FactoryAllocator allocator;
    private final Map<Declaration, IdSource> ids = new HashMap<>();

    /**
     * A table whose ids come from idgen.
     *
     * @param name the physical name, without schema or quotes
     * @param column the column that gets the ids, without quotes
     * @param key the counter's name, in the letter case that the mapping gave it
     */
    public record Table(String name, String column, String key) {}

    SegmentIds(SessionFactoryImplementor factory, List<Declaration> declarations) {
        this.factory = factory;
        allocator = FactoryAllocator.of(factory.getServiceRegistry(), !declarations.isEmpty());
        SqlStringGenerationContext sql = factory.getSqlStringGenerationContext();
        for (Declaration declaration : declarations) {
            ids.put(
                    declaration,
                    declaration.format().isEmpty()
                            ? new EntityIds(declaration, sql, allocator)
                            : new EntityNumbers(declaration, sql, allocator));
        }
        KeyReport.log(ids, allocator);
    }

    /**
     * Looks up an open factory, which may also be a {@code SessionFactory} or a framework's proxy.
     *
     * @throws IllegalStateException if the factory is closed
     */
    public static SegmentIds of(EntityManagerFactory factory) {
        SessionFactoryImplementor hibernate = factory.unwrap(SessionFactoryImplementor.class);
        return IdgenService.in(hibernate.getServiceRegistry()).idsOf(hibernate);
    }

    /**
     * The tables whose ids come from idgen, ordered by name. Those with business numbers are left out, as they have no
     * one key. Does no I/O, and does not ask for the allocator.
     */
    public List<Table> tables() {
        return ids.values().stream()
                .flatMap(entity -> entity.tables().stream())
                .distinct()
                .sorted(Comparator.comparing(Table::name).thenComparing(Table::column))
                .toList();
    }

    /** The tables whose ids are business numbers, named as in {@link #tables}, each with its format. Does no I/O. */
    public Map<String, IdFormat> formats() {
        Map<String, IdFormat> formats = new TreeMap<>();
        ids.values().forEach(entity -> formats.putAll(entity.formats()));
        return Collections.unmodifiableMap(formats);
    }

    /** The factory's allocator, for {@code skipPast}, statistics and further keys. Do not close it. */
    public IdAllocator allocator() {
        return allocator.get();
    }

    /**
     * The sequence of {@code key}, limited to what its entities' types and columns hold, as it is from their first id.
     * So its {@code skipPast} refuses a value that would leave them without ids. May read the tables, in a session of
     * its own.
     *
     * @param key one of those in {@link #tables}, in any letter case; for any other the result is empty
     */
    public Optional<IdSequence> sequence(String key) {
        IdSequence sequence = null;
        for (IdSource source : ids.values()) {
            if (source instanceof EntityIds entity && entity.key().equalsIgnoreCase(key.strip())) {
                try (Session session = factory.openSession()) {
                    sequence = entity.sequence(session.unwrap(SharedSessionContractImplementor.class));
                }
            }
        }
        return Optional.ofNullable(sequence);
    }

    IdSource idsFor(Declaration declaration) {
        return Objects.requireNonNull(ids.get(declaration), "The generator belongs to another factory");
    }

    void close() {
        allocator.close();
    }
}
