package dev.idgen.mybatis.internal.call;

import dev.idgen.IdGenException;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.internal.schema.TableShape;
import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.ObjectId;
import dev.idgen.mybatis.internal.plan.MapperStatement;
import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import dev.idgen.mybatis.internal.sql.KeySlots;
import dev.idgen.mybatis.internal.sql.Syntax;
import dev.idgen.mybatis.internal.table.IdColumn;
import dev.idgen.mybatis.internal.table.ReadBack;
import java.sql.Statement;
import java.util.List;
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
record KeyReturn(MapperStatement statement, RowObjects rows, IdColumn column, KeySlots slots, InsertSession session) {

    /** The copy of the statement whose key generator reads what is needed. A new copy is a JDBC batch of its own. */
    static MappedStatement copyFor(RowObjects rows, InsertSession session) {
        MapperStatement statement = rows.rendered.statement();
        IdColumn column = rows.target.column();
        boolean plain = rows.target.slots().conflict() == Conflict.FAIL && statement.keys.size() == 1;
        return plain && column.readBack().passed()
                ? statement.copies.shared(NoKeyGenerator.INSTANCE)
                : new KeyReturn(statement, rows, column, rows.target.slots(), session).chooseCopy();
    }

    private MappedStatement chooseCopy() {
        if (column.readBack().failed()) {
            throw rows.rendered.refusal(replacesIds(), "Let the trigger keep a given id, and restart");
        }
        boolean fresh = !rows.ids.needing().isEmpty();
        boolean mayGetAnotherId = statement.wantsKeys && mayUpdateAnotherId();
        boolean hasOtherKeys = statement.wantsKeys && statement.keys.size() > 1;
        // MyBatis hands the driver's keys to the objects by position.
        boolean inOrder = (mayGetAnotherId || hasOtherKeys) && returnsTheId() && rows.everyRowHasItsId();
        boolean due = !column.readBack().passed() && fresh && slots.conflict() == Conflict.FAIL;
        if (due && session.pending(column, statement.mapped).readBacks++ < ReadBack.INSERTS) {
            if (!column.readBack().hasBegun()) {
                column.ids().next(1, IdType.LONG, session.database()); // Leaves the gap.
            }
            return statement.copies.fresh(generator(rows.ids.needing(), inOrder));
        } else if (inOrder && returnsEveryRow()) {
            // MyBatis cannot follow a path through a list that a bean or map holds.
            boolean heldList = rows.ids.key().path().size() > 1 && rows.ids.size() > 1;
            return heldList
                    ? statement.copies.fresh(generator(List.of(), true))
                    : statement.copies.shared(Jdbc3KeyGenerator.INSTANCE);
        } else if (inOrder && rows.ids.size() == 1) {
            // In a shared batch, a call that returns no key would shift those of later calls.
            return statement.copies.fresh(Jdbc3KeyGenerator.INSTANCE);
        } else if (mayGetAnotherId && !fresh) {
            // With fresh ids, the application has accepted this through allow-upserts.
            throw rows.rendered.refusal(
                    "its upsert may update a row with another id, and the keys that the database returns cannot be matched"
                            + " with the objects",
                    "Upsert one object a call and name its keyColumn, or turn useGeneratedKeys off to keep the objects' ids");
        }
        return statement.copies.shared(NoKeyGenerator.INSTANCE);
    }

    private boolean mayUpdateAnotherId() {
        TableShape shape = column.shape();
        boolean setsLastKey = rows.rendered.plan().lastKey().set();
        // MySQL returns the updated row's id only from an auto-increment column, or if the SQL hands it over.
        return (slots.conflict() == Conflict.UPDATE || slots.conflict() == Conflict.UPDATE_SOME)
                && !slots.conflictsOnKey()
                && shape.hasUniqueKeyWithout(column.definition())
                && (column.syntax() != Syntax.MYSQL || setsLastKey || shape.generation(column.definition()) != null);
    }

    private boolean returnsEveryRow() {
        boolean updatesEach = slots.conflict() == Conflict.UPDATE && column.syntax() == Syntax.POSTGRESQL;
        return slots.plain() && !slots.selected() && (slots.conflict() == Conflict.FAIL || updatesEach);
    }

    /** Without a key column, PostgreSQL returns the whole row. SQLite returns the id of some earlier insert. */
    private boolean returnsTheId() {
        KeyProperty key = rows.ids.key();
        return switch (column.syntax()) {
            case POSTGRESQL -> key.column() != null || column.definition().position() == statement.keys.indexOf(key);
            case ORACLE, OTHER -> key.column() != null && slots.conflict() == Conflict.FAIL;
            case MYSQL, H2 -> true;
        };
    }

    /**
     * It runs as soon as the rows are written, which under the batch executor is within the flush. MyBatis asks the driver
     * for keys only with a generator of that class.
     */
    private KeyGenerator generator(List<ObjectId> readBack, boolean takesDriversKeys) {
        List<Object> ids = readBack.stream().map(ObjectId::drawn).toList();
        List<Object> owners = rows.ids.all().stream().map(id -> id.owner).toList();
        return new Jdbc3KeyGenerator() {
            @Override
            public void processAfter(Executor executor, MappedStatement copy, Statement jdbc, Object parameter) {
                requireRows(ids);
                if (takesDriversKeys) {
                    processBatch(copy, jdbc, owners);
                }
            }
        };
    }

    private void requireRows(List<Object> ids) {
        List<Object> missing = column.missing(ids, session.database(), "");
        // A proxy in front of MySQL may send a plain read to a replica that lags.
        if (column.syntax() == Syntax.MYSQL) {
            missing = column.missing(missing, session.database(), " for update");
        }
        if (!missing.isEmpty()) {
            column.readBack().record(false);
            throw new IdGenException("After " + statement.mapped.getId() + " no row has the id " + missing.get(0) + ": "
                    + replacesIds() + ". Roll back; in auto-commit the rows stay, with other ids. Let the trigger keep"
                    + " a given id, or list the table in " + TableRules.EXCLUDE_TABLES.name() + ", and restart.");
        }
        if (!ids.isEmpty()) {
            column.readBack().record(true);
        }
    }

    private String replacesIds() {
        return column.table() + " does not keep the ids that it is given ("
                + column.shape().otherKeySource().description() + ")";
    }
}
