package dev.idgen.spring.internal.datajdbc;

import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.IdType;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.springframework.data.jdbc.core.convert.DataAccessStrategy;
import org.springframework.data.jdbc.core.convert.DelegatingDataAccessStrategy;
import org.springframework.data.jdbc.core.convert.Identifier;
import org.springframework.data.jdbc.core.convert.InsertSubject;
import org.springframework.data.mapping.PersistentPropertyAccessor;
import org.springframework.data.relational.core.conversion.IdValueSource;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Sends ids from idgen with the inserts for which Spring Data expects generated keys, and returns them as if the
 * database had generated them. Spring Data then does the rest as it always does: it copies records, rebuilds
 * collections of children, and gives children their parent's id.
 */
final class IdAssigningStrategy extends DelegatingDataAccessStrategy {

    private final DataAccessStrategy target;
    private final RelationalMappingContext mapping;
    private final JdbcOperations jdbc;
    private final EntityTables tables;

    private record Draw(IdSource source, List<Object> ids) {}

    /** Runs the INSERT for some rows, and returns their generated keys. */
    private interface InsertRunner<T> {
        Object[] run(List<InsertSubject<T>> rows, IdValueSource idSource);
    }

    IdAssigningStrategy(
            DataAccessStrategy delegate, RelationalMappingContext mapping, JdbcOperations jdbc, EntityTables tables) {
        super(delegate);
        this.target = delegate;
        this.mapping = mapping;
        this.jdbc = jdbc;
        this.tables = tables;
    }

    @Override
    public <T> Object insert(T instance, Class<T> type, Identifier parent, IdValueSource idSource) {
        InsertRunner<T> one =
                (rows, source) -> new Object[] {super.insert(rows.get(0).getInstance(), type, parent, source)};
        return insert(List.of(InsertSubject.describedBy(instance, parent)), type, idSource, one)[0];
    }

    @Override
    public <T> Object[] insert(List<InsertSubject<T>> subjects, Class<T> type, IdValueSource idSource) {
        return insert(subjects, type, idSource, (rows, source) -> super.insert(rows, type, source));
    }

    /** Overrides the method that Spring Data JDBC has had since 4.1, while idgen is compiled against 3.5. */
    public <T> int upsert(T instance, Class<? super T> type) {
        RelationalPersistentEntity<?> entity = mapping.getRequiredPersistentEntity(type);
        Method upsert = ClassUtils.getMethod(DataAccessStrategy.class, "upsert", Object.class, Class.class);
        List<?> ids =
                Collections.singletonList(entity.getIdentifierAccessor(instance).getIdentifier());
        return withOwnIds(ids, entity, () ->
                (Integer) Objects.requireNonNull(ReflectionUtils.invokeMethod(upsert, target, instance, type)));
    }

    private <T> Object[] insert(
            List<InsertSubject<T>> rows, Class<T> type, IdValueSource idSource, InsertRunner<T> insert) {
        RelationalPersistentEntity<?> entity = mapping.getRequiredPersistentEntity(type);
        return switch (idSource) {
            case GENERATED -> tables.mayServe(entity) ? insertNew(rows, entity, insert) : insert.run(rows, idSource);
            case PROVIDED -> withOwnIds(idsOf(rows, entity), entity, () -> insert.run(rows, idSource));
            case NONE -> insert.run(rows, idSource);
        };
    }

    private <T> Object[] insertNew(
            List<InsertSubject<T>> rows, RelationalPersistentEntity<?> entity, InsertRunner<T> insert) {
        Draw draw = jdbc.execute((Connection connection) -> tables.sourceOf(entity, connection)
                .map(source -> new Draw(source, List.of(source.next(rows.size(), idTypeOf(entity), () -> connection))))
                .orElse(null));
        if (draw == null) {
            return run(() -> insert.run(rows, IdValueSource.GENERATED), failure -> tables.forgetTablesLeftAlone());
        }
        List<?> unset = idsOf(rows, entity);
        try {
            List<InsertSubject<T>> filled = withIds(rows, entity, draw.ids);
            run(() -> insert.run(filled, IdValueSource.PROVIDED), failure -> draw.source.insertFailed(failure, true));
            return draw.ids.toArray();
        } finally {
            // Spring Data sets the returned ids once the whole aggregate is saved. If a child's INSERT fails first, an
            // object that kept its id would no longer be new, and saving it again would be an UPDATE of no row.
            withIds(rows, entity, unset);
        }
    }

    /** Writes rows that bring their ids, and moves the counter past those. */
    private <R> R withOwnIds(List<?> ids, RelationalPersistentEntity<?> entity, Supplier<R> write) {
        IdSource source = !tables.isInUse(entity)
                ? null
                : jdbc.execute((Connection connection) -> {
                    Optional<IdSource> found = tables.sourceOf(entity, connection);
                    found.ifPresent(known ->
                            ids.stream().filter(Objects::nonNull).forEach(id -> known.keep(id, () -> connection)));
                    return found.orElse(null);
                });
        return source == null ? write.get() : run(write, failure -> source.insertFailed(failure, false));
    }

    private static <R> R run(Supplier<R> write, Consumer<RuntimeException> onFailure) {
        try {
            return write.get();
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
