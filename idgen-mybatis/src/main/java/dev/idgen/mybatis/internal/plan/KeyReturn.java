package dev.idgen.mybatis.internal.plan;

import dev.idgen.IdGenException;
import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.OtherKeys;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.parameter.SelectKey;
import dev.idgen.mybatis.internal.plan.InsertPlan.KeyedRows;
import dev.idgen.mybatis.internal.schema.IdColumn;
import dev.idgen.mybatis.internal.schema.ReadBack;
import dev.idgen.mybatis.internal.schema.SessionDatabase;
import dev.idgen.mybatis.internal.sql.Dialect;
import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import dev.idgen.mybatis.internal.sql.KeySlots;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.executor.keygen.Jdbc3KeyGenerator;
import org.apache.ibatis.executor.keygen.KeyGenerator;
import org.apache.ibatis.executor.keygen.NoKeyGenerator;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * Decides what is read once a call's rows are written. An object mostly has its row's id already, and the driver's keys
 * must not overwrite it. But an upsert may update a row with another id, which only the database knows and which MyBatis
 * hands out by position; and a trigger may have replaced the id.
 */
final class KeyReturn {
    private final InsertStatement statement;
    private final MappedStatement mapped;
    private final RowCheck check;
    private final InsertSession session;
    private final KeyProperty key;
    private final IdColumn column;
    private final KeySlots slots;
    private final Dialect dialect;

    KeyReturn(InsertStatement statement, RowCheck check, InsertSession session) {
        KeyedRows keyed = check.rendered().keyed();
        this.statement = statement;
        this.mapped = statement.mapped();
        this.check = check;
        this.session = session;
        this.key = keyed.key();
        this.column = keyed.rows().column();
        this.slots = keyed.rows().slots();
        this.dialect = check.rendered().plan().dialect();
    }

    /** The copy of the statement whose key generator reads what is needed. A new copy is a JDBC batch of its own. */
    MappedStatement chooseCopy(PendingRows pending) {
        ReadBack readBack = column.readBack();
        if (readBack.failed()) {
            throw new Refusal(
                    mapped, column.table() + readBack.cause(), "Let the trigger keep a given id, and restart");
        }
        SelectKey selectKey = statement.selectKey();
        boolean wantsKeys =
                selectKey == null ? mapped.getKeyGenerator() instanceof Jdbc3KeyGenerator : !selectKey.before();
        if (wantsKeys && mayUpdateAnotherId() && returnsKeys()) {
            MappedStatement copy = withDriversKeys();
            if (copy != null) {
                return copy;
            }
        }
        boolean otherKeys = wantsKeys && statement.keys().size() > 1;
        if (readBack.isDue()
                && check.ids().needed() > 0
                && slots.conflict() == Conflict.FAIL
                && pending.claimReadBack()) {
            KeyGenerator reader = readBackIds();
            return statement.newCopy(otherKeys ? new OtherKeys(key, reader) : reader);
        }
        return otherKeys ? session.copyWithOtherKeys(statement, key) : statement.sharedCopy(NoKeyGenerator.INSTANCE);
    }

    /** Null if the keys cannot be matched with the objects, and the application has accepted that with allow-upserts. */
    private @Nullable MappedStatement withDriversKeys() {
        if (returnsTheId() && check.everyRowHasItsId()) {
            if (dialect == Dialect.POSTGRESQL
                    && slots.conflict() == Conflict.UPDATE
                    && slots.plain()
                    && !slots.selected()) {
                return statement.sharedCopy(Jdbc3KeyGenerator.INSTANCE);
            }
            if (check.ids().size() == 1) {
                // In a shared batch, a call that returns no key would shift those of later calls.
                return statement.newCopy(Jdbc3KeyGenerator.INSTANCE);
            }
        }
        if (check.ids().needed() > 0) {
            return null;
        }
        throw new Refusal(
                mapped,
                "its upsert may update a row with another id, and the keys that the database returns cannot be matched"
                        + " with the objects",
                "Upsert one object a call and name its keyColumn, or turn useGeneratedKeys off to keep the objects' ids");
    }

    private boolean mayUpdateAnotherId() {
        return (slots.conflict() == Conflict.UPDATE || slots.conflict() == Conflict.UPDATE_SOME)
                && !slots.conflictsOnKey()
                && !column.onlyUniqueKey();
    }

    private boolean returnsKeys() {
        return dialect != Dialect.MYSQL
                || column.selfGenerating()
                || check.rendered().sql().getSql().toLowerCase(Locale.ROOT).contains("last_insert_id");
    }

    /** Without a key column, PostgreSQL returns the whole row. SQLite returns the id of some earlier insert. */
    private boolean returnsTheId() {
        return dialect == Dialect.POSTGRESQL
                ? key.column() != null || column.place().position() == key.index()
                : dialect.showsKeyGeneration();
    }

    /** Looks for the ids as soon as the rows are written, which under the batch executor is within the flush. */
    private KeyGenerator readBackIds() {
        SessionDatabase database = session.database();
        ReadBack readBack = column.readBack();
        if (readBack.needsGap()) {
            column.next(1, IdType.LONG, database);
        }
        List<Object> fresh = IntStream.range(0, check.ids().size())
                .mapToObj(check.ids()::drawn)
                .filter(Objects::nonNull)
                .toList();
        List<Object> outermost =
                Stream.of(fresh.get(0), fresh.get(fresh.size() - 1)).distinct().toList();
        return new NoKeyGenerator() {
            @Override
            public void processAfter(Executor executor, MappedStatement copy, Statement jdbc, Object parameter) {
                List<Object> missing = column.missing(outermost, database.get(), "");
                if (dialect == Dialect.MYSQL) {
                    // A proxy in front of MySQL may send a plain read to a replica that lags.
                    missing = column.missing(missing, database.get(), " for update");
                }
                readBack.record(missing.isEmpty());
                if (!missing.isEmpty()) {
                    throw new IdGenException("After " + mapped.getId() + " no row has the id " + missing.get(0) + ": "
                            + column.table() + readBack.cause()
                            + ". Roll back; in auto-commit the rows stay, with other"
                            + " ids. Let the trigger keep a given id, or list the table in "
                            + MyBatisSettings.EXCLUDE_TABLES.name() + ", and restart.");
                }
            }
        };
    }
}
