package dev.idgen.mybatis.internal.plan;

import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.parameter.ObjectId;
import dev.idgen.mybatis.internal.schema.IdColumn;
import dev.idgen.mybatis.internal.schema.ReadBack;
import dev.idgen.mybatis.internal.schema.SessionDatabase;
import dev.idgen.mybatis.internal.sql.KeySlots;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.ibatis.executor.BatchExecutorException;
import org.apache.ibatis.mapping.MappedStatement;

/** The rows that a session is about to write into one table: those of the running call, and those in its batch. */
final class PendingRows {
    private final IdColumn column;
    private final SessionDatabase database;
    private final List<String> statements = new ArrayList<>(2);
    private boolean hasPresetIds;
    private int readBacks;

    // The ids that objects in the batch were given. They are indexed only once an object comes with an id.
    private final List<Object> queuedIds = new ArrayList<>();
    private final Set<String> indexedIds = new HashSet<>();
    private final List<ObjectId> mayBeIgnored = new ArrayList<>();

    // The table has no id from freeFrom up to, but without, freeUntil.
    private long freeFrom;
    private long freeUntil;

    PendingRows(IdColumn column, SessionDatabase database) {
        this.column = column;
        this.database = database;
    }

    void writtenBy(MappedStatement statement) {
        if (!statements.contains(statement.getId())) {
            statements.add(statement.getId());
        }
    }

    void keep(Object presetId) {
        hasPresetIds = true;
        column.ids().keep(presetId, database);
    }

    Object[] draw(int count, IdType type) {
        return column.ids().next(count, type, database);
    }

    /** Fresh ids for rows without objects. */
    Object[] drawFree(KeySlots slots, int count) {
        Object[] ids;
        do {
            ids = draw(count, IdType.LONG);
        } while (!areFree(slots, ids));
        return ids;
    }

    /**
     * An id that is taken normally fails the INSERT, which heals the counter. An upsert would overwrite a stranger's row
     * instead, and INSERT IGNORE would lose its own, so these look first.
     */
    boolean areFree(KeySlots slots, Object[] ids) {
        if (!slots.hidesCollisions()) {
            return true;
        }
        boolean free = column.definition().holdsNumbers()
                ? Arrays.stream(ids).allMatch(id -> isFree(((Number) id).longValue()))
                : column.missing(List.of(ids), database.get(), "").size() == ids.length;
        if (!free) {
            column.ids().source(database).recheck();
        }
        return free;
    }

    private boolean isFree(long id) {
        if (id < freeFrom || id >= freeUntil) {
            freeFrom = id;
            freeUntil = column.nextTaken(id, database.get());
        }
        return id < freeUntil;
    }

    void queued(Object[] drawn) {
        for (Object id : drawn) {
            queuedIds.add(id);
        }
    }

    /** Whether an earlier call of this batch gave an object that id. */
    boolean isQueued(Object id) {
        queuedIds.forEach(queued -> indexedIds.add(queued.toString()));
        queuedIds.clear();
        return !indexedIds.isEmpty() && indexedIds.contains(id.toString());
    }

    /** Whether one more call should be read back. Those that wait in the batch run before the rest of it. */
    boolean claimReadBack() {
        return readBacks++ < ReadBack.INSERTS;
    }

    /** For a single row whose update count is not known. */
    void takeBackIfIgnored(ObjectId object) {
        mayBeIgnored.add(object);
    }

    void written() {
        if (mayBeIgnored.isEmpty()) {
            return;
        }
        List<Object> ids = mayBeIgnored.stream()
                .map(object -> Objects.requireNonNull(object.drawn()))
                .toList();
        Set<Object> ignored = new HashSet<>(column.missing(ids, database.get(), ""));
        // The latest first, in case one object was passed several times.
        for (int i = ids.size() - 1; i >= 0; i--) {
            ObjectId object = mayBeIgnored.get(i);
            if (ignored.contains(ids.get(i)) && IdType.same(object.value(), object.held())) {
                object.restore();
            }
        }
    }

    void failed(Throwable failure) {
        if (!(failure instanceof BatchExecutorException batch) || statements.contains(batch.getFailingStatementId())) {
            column.ids().insertFailed(failure, !hasPresetIds);
        }
    }
}
