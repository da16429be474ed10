package dev.idgen.mybatis.internal.plan;

import dev.idgen.IdGenException;
import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.ObjectId;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.schema.IdColumn;
import dev.idgen.mybatis.internal.schema.ReadBack;
import dev.idgen.mybatis.internal.schema.SessionDatabase;
import dev.idgen.mybatis.internal.sql.Dialect;
import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import dev.idgen.mybatis.internal.sql.KeySlots;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.executor.keygen.Jdbc3KeyGenerator;
import org.apache.ibatis.executor.keygen.KeyGenerator;
import org.apache.ibatis.executor.keygen.NoKeyGenerator;
import org.apache.ibatis.mapping.MappedStatement;

/**
 * Decides what is read once a call's rows are written. An object mostly has its row's id already, and the driver's keys
 * must not overwrite it. But an upsert may update a row with another id, which only the database knows; a statement may
 * have further key properties; and a trigger may have replaced the id.
 */
record KeyReturn(InsertStatement statement, RowCheck check, IdColumn column, KeySlots slots, SessionDatabase database) {
    /** The copy of the statement whose key generator reads what is needed. A new copy is a JDBC batch of its own. */
    MappedStatement chooseCopy(PendingRows pending) {
        ReadBack readBack = column.readBack();
        if (readBack.failed()) {
            throw new Refusal(
                    statement.mapped(),
                    column.table() + readBack.cause(),
                    "Let the trigger keep a given id, and restart");
        }
        boolean mayGetAnotherId = statement.wantsKeys() && mayUpdateAnotherId();
        boolean hasOtherKeys = statement.wantsKeys() && statement.keys().size() > 1;
        // MyBatis hands the driver's keys to the objects by position.
        boolean inOrder = (mayGetAnotherId || hasOtherKeys) && returnsTheId() && check.everyRowHasItsId();
        boolean fresh = !check.ids().needing().isEmpty();
        if (readBack.isDue() && fresh && slots.conflict() == Conflict.FAIL && pending.claimReadBack()) {
            Runnable readIds = readBackIds();
            return statement.newCopy(inOrder ? driversKeysAfter(readIds) : running(readIds));
        }
        if (inOrder && returnsEveryRow()) {
            // MyBatis cannot follow a path through a list that a bean or map holds.
            boolean heldList =
                    !check.ids().key().path().isEmpty() && check.ids().size() > 1;
            return heldList
                    ? statement.newCopy(driversKeysAfter(() -> {}))
                    : statement.sharedCopy(Jdbc3KeyGenerator.INSTANCE);
        }
        if (inOrder && check.ids().size() == 1) {
            // In a shared batch, a call that returns no key would shift those of later calls.
            return statement.newCopy(Jdbc3KeyGenerator.INSTANCE);
        }
        // With fresh ids, the application has accepted this through allow-upserts.
        if (mayGetAnotherId && !fresh) {
            throw new Refusal(
                    statement.mapped(),
                    "its upsert may update a row with another id, and the keys that the database returns cannot be matched"
                            + " with the objects",
                    "Upsert one object a call and name its keyColumn, or turn useGeneratedKeys off to keep the objects' ids");
        }
        return statement.sharedCopy(NoKeyGenerator.INSTANCE);
    }

    private boolean mayUpdateAnotherId() {
        return (slots.conflict() == Conflict.UPDATE || slots.conflict() == Conflict.UPDATE_SOME)
                && !slots.conflictsOnKey()
                && column.shape().hasUniqueKeyWithout(column.definition())
                && (database.dialect() != Dialect.MYSQL
                        || column.shape().generation(column.definition()) != null
                        || slots.sql().toLowerCase(Locale.ROOT).contains("last_insert_id"));
    }

    private boolean returnsEveryRow() {
        boolean updatesEach = slots.conflict() == Conflict.UPDATE && database.dialect() == Dialect.POSTGRESQL;
        return slots.plain() && !slots.selected() && (slots.conflict() == Conflict.FAIL || updatesEach);
    }

    /** Without a key column, PostgreSQL returns the whole row. SQLite returns the id of some earlier insert. */
    private boolean returnsTheId() {
        KeyProperty key = check.ids().key();
        return switch (database.dialect()) {
            case POSTGRESQL ->
                key.column() != null || column.definition().place().position() == key.index();
            case ORACLE, OTHER -> key.column() != null && slots.conflict() == Conflict.FAIL;
            case MYSQL, H2 -> true;
        };
    }

    /** Looks for the ids as soon as the rows are written, which under the batch executor is within the flush. */
    private Runnable readBackIds() {
        if (column.readBack().needsGap()) {
            column.ids().next(1, IdType.LONG, database);
        }
        List<ObjectId> fresh = check.ids().needing();
        List<Object> outermost = Stream.of(fresh.get(0), fresh.get(fresh.size() - 1))
                .map(id -> Objects.requireNonNull(id.drawn()))
                .toList();
        return () -> requireRows(outermost);
    }

    private static KeyGenerator running(Runnable step) {
        return new NoKeyGenerator() {
            @Override
            public void processAfter(Executor executor, MappedStatement copy, Statement jdbc, Object parameter) {
                step.run();
            }
        };
    }

    /** Hands the driver's keys straight to the objects. MyBatis asks for keys only with a generator of this class. */
    private KeyGenerator driversKeysAfter(Runnable step) {
        MappedStatement mapped = statement.mapped();
        String names = statement.keys().stream()
                .sorted(Comparator.comparing(KeyProperty::index))
                .map(KeyProperty::name)
                .collect(Collectors.joining(","));
        MappedStatement withoutPaths = new MappedStatement.Builder(
                        mapped.getConfiguration(), mapped.getId(), mapped.getSqlSource(), mapped.getSqlCommandType())
                .keyProperty(names)
                .build();
        List<Object> owners = check.ids().all().stream().map(ObjectId::owner).toList();
        return new Jdbc3KeyGenerator() {
            @Override
            public void processAfter(Executor executor, MappedStatement copy, Statement jdbc, Object parameter) {
                step.run();
                processBatch(withoutPaths, jdbc, owners);
            }
        };
    }

    private void requireRows(List<Object> ids) {
        List<Object> missing = column.missing(ids, database.get(), "");
        if (database.dialect() == Dialect.MYSQL) {
            // A proxy in front of MySQL may send a plain read to a replica that lags.
            missing = column.missing(missing, database.get(), " for update");
        }
        column.readBack().record(missing.isEmpty());
        if (!missing.isEmpty()) {
            throw new IdGenException(
                    "After " + statement.mapped().getId() + " no row has the id " + missing.get(0) + ": "
                            + column.table() + column.readBack().cause()
                            + ". Roll back; in auto-commit the rows stay, with other"
                            + " ids. Let the trigger keep a given id, or list the table in "
                            + MyBatisSettings.EXCLUDE_TABLES.name() + ", and restart.");
        }
    }
}
