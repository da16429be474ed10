package dev.idgen.hibernate;

import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.hibernate.internal.ids.FactoryIds;
import dev.idgen.hibernate.internal.mapping.IdMapping;
import jakarta.persistence.EntityManagerFactory;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What idgen does for one factory. */
public final class SegmentIds {
    private final FactoryIds ids;

    /**
     * A table whose ids come from idgen.
     *
     * @param name the physical name, without schema or quotes
     * @param column the column that gets the ids, without quotes
     * @param key the counter's name, in the letter case that the mapping gave it
     */
    public record Table(String name, String column, String key) {}

    private SegmentIds(FactoryIds ids) {
        this.ids = ids;
    }

    /**
     * Looks up an open factory, which may also be a {@code SessionFactory} or a framework's proxy.
     *
     * @throws IllegalStateException if the factory is closed
     */
    public static SegmentIds of(EntityManagerFactory factory) {
        return new SegmentIds(FactoryIds.of(factory));
    }

    /**
     * The tables whose ids come from idgen, ordered by name. Those with business numbers are left out, as they have no
     * one key. Does no I/O, and does not ask for the allocator.
     */
    public List<Table> tables() {
        return ids.mappings().stream()
                .filter(mapping -> mapping.format().isEmpty())
                .flatMap(mapping -> mapping.tableNames().stream()
                        .map(table -> new Table(table, mapping.column().getName(), mapping.counterKey())))
                .distinct()
                .sorted(Comparator.comparing(Table::name).thenComparing(Table::column))
                .toList();
    }

    /** The tables whose ids are business numbers, named as in {@link #tables}, each with its format. Does no I/O. */
    public Map<String, IdFormat> formats() {
        Map<String, IdFormat> formats = new TreeMap<>();
        for (IdMapping mapping : ids.mappings()) {
            IdFormat format = mapping.idFormat();
            if (format != null) {
                mapping.tableNames().forEach(table -> formats.put(table, format));
            }
        }
        return Collections.unmodifiableMap(formats);
    }

    /** The factory's allocator, for {@code skipPast}, statistics and further keys. Do not close it. */
    public IdAllocator allocator() {
        return ids.allocator();
    }
}
