package dev.idgen.spring.internal.datajdbc;

import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.IdType;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.data.jdbc.core.convert.DataAccessStrategy;
import org.springframework.data.jdbc.core.convert.DelegatingDataAccessStrategy;
import org.springframework.data.jdbc.core.convert.Identifier;
import org.springframework.data.jdbc.core.convert.InsertSubject;
import org.springframework.data.mapping.PersistentPropertyAccessor;
import org.springframework.data.relational.core.conversion.IdValueSource;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.jdbc.core.JdbcOperations;

/**
 * Sends ids from idgen with the inserts for which Spring Data expects generated keys, and returns them as if the
 * database had generated them. Spring Data then does the rest as it always does: it copies records, rebuilds
 * collections of children, and gives children their parent's id.
 */
final class IdAssigningStrategy extends DelegatingDataAccessStrategy {

    private final RelationalMappingContext mapping;
    private final JdbcOperations jdbc;
    private final EntityTables tables;

    private record Draw(IdSource source, List<Object> ids) {}

    /** Runs the INSERT for some rows, and returns their generated keys. */
    private interface Insert<T> {
        Object[] run(List<InsertSubject<T>> rows, IdValueSource idSource);
    }

    IdAssigningStrategy(
            DataAccessStrategy delegate, RelationalMappingContext mapping, JdbcOperations jdbc, EntityTables tables) {
        super(delegate);
        this.mapping = mapping;
        this.jdbc = jdbc;
        this.tables = tables;
    }

    @Override
    public <T> Object insert(T instance, Class<T> type, Identifier parent, IdValueSource idSource) {
        Insert<T> one = (rows, source) -> new Object[] {super.insert(rows.get(0).getInstance(), type, parent, source)};
        return insert(List.of(InsertSubject.describedBy(instance, parent)), type, idSource, one)[0];
    }

    @Override
    public <T> Object[] insert(List<InsertSubject<T>> subjects, Class<T> type, IdValueSource idSource) {
        return insert(subjects, type, idSource, (rows, source) -> super.insert(rows, type, source));
    }

    private <T> Object[] insert(List<InsertSubject<T>> rows, Class<T> type, IdValueSource idSource, Insert<T> insert) {
        RelationalPersistentEntity<?> entity = mapping.getRequiredPersistentEntity(type);
        return switch (idSource) {
            case GENERATED -> insertNew(rows, entity, insert);
            case PROVIDED -> insertWithOwnIds(rows, entity, insert);
            case NONE -> insert.run(rows, idSource);
        };
    }

    private <T> Object[] insertNew(
            List<InsertSubject<T>> rows, RelationalPersistentEntity<?> entity, Insert<T> insert) {
        Draw draw = jdbc.execute((Connection connection) -> tables.sourceOf(entity, connection)
                .map(source -> new Draw(source, List.of(source.next(rows.size(), idTypeOf(entity), () -> connection))))
                .orElse(null));
        if (draw == null) {
            return run(insert, rows, IdValueSource.GENERATED, failure -> tables.forgetTablesLeftAlone());
        }
        List<?> unset = idsOf(rows, entity);
        try {
            run(
                    insert,
                    withIds(rows, entity, draw.ids),
                    IdValueSource.PROVIDED,
                    failure -> draw.source.insertFailed(failure, true));
            return draw.ids.toArray();
        } finally {
            // Spring Data sets the returned ids once the whole aggregate is saved. If a child's INSERT fails first, an
            // object that kept its id would no longer be new, and saving it again would be an UPDATE of no row.
            withIds(rows, entity, unset);
        }
    }

    private <T> Object[] insertWithOwnIds(
            List<InsertSubject<T>> rows, RelationalPersistentEntity<?> entity, Insert<T> insert) {
        IdSource source = jdbc.execute((Connection connection) -> {
            Optional<IdSource> inUse = tables.sourceInUse(entity, connection);
            inUse.ifPresent(ids -> idsOf(rows, entity).stream()
                    .filter(Objects::nonNull)
                    .forEach(id -> ids.keep(id, () -> connection)));
            return inUse.orElse(null);
        });
        return source == null
                ? insert.run(rows, IdValueSource.PROVIDED)
                : run(insert, rows, IdValueSource.PROVIDED, failure -> source.insertFailed(failure, false));
    }

    private static <T> Object[] run(
            Insert<T> insert,
            List<InsertSubject<T>> rows,
            IdValueSource idSource,
            Consumer<RuntimeException> onFailure) {
        try {
            return insert.run(rows, idSource);
        } catch (RuntimeException e) {
            onFailure.accept(e);
            throw e;
        }
    }

    private static IdType idTypeOf(RelationalPersistentEntity<?> entity) {
        return Objects.requireNonNull(IdType.of(entity.getRequiredIdProperty().getType()));
    }

    private static <T> List<?> idsOf(List<InsertSubject<T>> rows, RelationalPersistentEntity<?> entity) {
        return rows.stream()
                .map(row -> entity.getPropertyAccessor(row.getInstance()).getProperty(entity.getRequiredIdProperty()))
                .toList();
    }

    /** Changes an object that can be changed, and copies a record. */
    private static <T> List<InsertSubject<T>> withIds(
            List<InsertSubject<T>> rows, RelationalPersistentEntity<?> entity, List<?> ids) {
        List<InsertSubject<T>> changed = new ArrayList<>();
        for (int i = 0; i < ids.size(); i++) {
            PersistentPropertyAccessor<T> row =
                    entity.getPropertyAccessor(rows.get(i).getInstance());
            row.setProperty(entity.getRequiredIdProperty(), ids.get(i));
            changed.add(InsertSubject.describedBy(row.getBean(), rows.get(i).getIdentifier()));
        }
        return changed;
    }
}
