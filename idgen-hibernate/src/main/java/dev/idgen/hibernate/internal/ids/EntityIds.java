package dev.idgen.hibernate.internal.ids;

import dev.idgen.hibernate.internal.mapping.IdMapping;
import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.IdType;
import dev.idgen.internal.table.KeyColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.mapping.Table;
import org.jspecify.annotations.Nullable;

/** The ids of one entity hierarchy in one factory. With TABLE_PER_CLASS it has several tables. */
final class EntityIds {
    private final IdType type;
    private final List<TableIds> tables = new ArrayList<>();
    private final Map<Class<?>, TableIds> tableByClass = new HashMap<>();

    /** Once this is so, a duplicate primary key may be the application's doing. */
    private volatile boolean hasPresetIds;

    /** A source that has read its table. Any will do for moving the counter, which they share. */
    private volatile @Nullable IdSource drawnFrom;

    private final SessionlessUpserts sessionlessUpserts;

    EntityIds(IdMapping mapping, SessionFactoryImplementor factory, BiFunction<Object, KeyColumn, IdSource> sources) {
        type = mapping.idType();
        for (Table table : mapping.entity().getIdentityTables()) {
            TableIds ids = new TableIds(mapping.keyColumn(table, factory.getSqlStringGenerationContext()), sources);
            tables.add(ids);
            mapping.entity().getSubclassClosure().stream()
                    .filter(entity -> entity.getIdentityTable().equals(table))
                    .forEach(entity -> tableByClass.put(entity.getMappedClass(), ids));
        }
        sessionlessUpserts = new SessionlessUpserts(factory, tables.get(0), type);
    }

    /** A preset id comes only from a mapping that allows one. */
    Object generate(SharedSessionContractImplementor session, Object entity, @Nullable Object preset) {
        IdSource source = tableOf(entity).sourceFor(session);
        if (preset == null || IdType.isUnset(preset)) {
            Object id = source.next(type, connectionOf(session));
            if (drawnFrom == null) {
                drawnFrom = source;
            }
            return id;
        }
        hasPresetIds = true;
        source.keep(preset, connectionOf(session));
        return preset;
    }

    /**
     * Keeps later ids clear of one that an upsert writes.
     *
     * @param session null before Hibernate 7.2
     */
    void upserting(@Nullable SharedSessionContractImplementor session, Object entity, Object id) {
        IdSource known = drawnFrom;
        if (session != null) {
            tableOf(entity).sourceFor(session).keep(id, connectionOf(session));
        } else if (known != null) {
            known.keep(id, SessionlessUpserts.NO_CONNECTION);
        } else {
            sessionlessUpserts.keep(id);
        }
    }

    private TableIds tableOf(Object entity) {
        return tables.size() == 1 ? tables.get(0) : tableByClass.getOrDefault(entity.getClass(), tables.get(0));
    }

    /** The largest id that the type and any of the columns hold. Reads the tables if that has not happened yet. */
    long maxValue(SharedSessionContractImplementor session) {
        long ofColumns = tables.stream()
                .mapToLong(table -> table.sourceFor(session).maxValue(connectionOf(session)))
                .reduce(1, Math::max);
        return Math.min(ofColumns, type.maxValue());
    }

    void insertFailed(String table, SQLException failure) {
        tables.forEach(ids -> ids.insertFailed(table, failure, !hasPresetIds));
    }

    static Supplier<Connection> connectionOf(SharedSessionContractImplementor session) {
        return () -> session.getJdbcCoordinator().getLogicalConnection().getPhysicalConnection();
    }
}
