package dev.idgen.hibernate;

import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import jakarta.persistence.EntityManagerFactory;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;

/** What idgen does for one factory. */
public final class SegmentIds {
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
        allocator = FactoryAllocator.of(factory.getServiceRegistry(), !declarations.isEmpty());
        SqlStringGenerationContext sql = factory.getSqlStringGenerationContext();
        for (Declaration declaration : declarations) {
            ids.put(
                    declaration,
                    declaration.format().isEmpty()
                            ? new EntityIds(declaration, sql, allocator)
                            : new EntityNumbers(declaration, sql, allocator));
        }
        KeyReport.log(factory.getServiceRegistry(), ids, allocator.isOwned());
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

    IdSource idsFor(Declaration declaration) {
        return Objects.requireNonNull(ids.get(declaration), "The generator belongs to another factory");
    }

    void close() {
        allocator.close();
    }
}
