package dev.idgen.mybatis.internal.call;

import dev.idgen.IdGenException;
import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.parameter.ObjectId;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.plan.Target;
import dev.idgen.mybatis.internal.sql.CollisionGuard;
import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import dev.idgen.mybatis.internal.sql.KeySlots;
import dev.idgen.mybatis.internal.sql.ParsedSql;
import dev.idgen.mybatis.internal.sql.Syntax;
import dev.idgen.mybatis.internal.table.IdColumn;
import dev.idgen.mybatis.internal.table.Reader;
import dev.idgen.mybatis.internal.table.SessionDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.ibatis.executor.BatchExecutorException;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a session is about to write into one table: those of the running call, and those in its batch.
 *
 * <p>An id that is taken normally fails the INSERT, which heals the counter. An upsert or REPLACE would overwrite a
 * stranger's row instead, and INSERT IGNORE would lose its own. So these {@linkplain #areFree look first}, and pass over
 * the ids that they find. A row that the look cannot see fails the call: an upsert through its {@link CollisionGuard},
 * and an INSERT IGNORE through {@link IgnoredRows}.
 */
final class PendingRows {

    /** The statements that write these rows, in the order of their calls. */
    private final List<MappedStatement> statements = new ArrayList<>(2);

    private final List<IgnoredRows> mayBeIgnored = new ArrayList<>();
    /** How many calls are read back. Those that wait in the batch run before the rest of it. */
    int readBacks;

    private boolean needGuard;

    final IdColumn column;
    final SessionDatabase database;
    private boolean hasPresetIds;

    // The ids that objects in the batch were given. They are indexed only once an object comes with an id.
    private final List<Object> queuedIds = new ArrayList<>();
    private final Set<String> indexedIds = new HashSet<>();

    /** The objects in the batch whose statements hide collisions. */
    private final List<ObjectId> guardedObjects = new ArrayList<>();

    // The table has no id from freeFrom up to, but without, freeUntil.
    private long freeFrom;
    private long freeUntil;

    PendingRows(IdColumn column, SessionDatabase database) {
        this.column = column;
        this.database = database;
    }

    PendingRows writtenBy(MappedStatement statement) {
        if (statements.isEmpty() || statements.get(statements.size() - 1) != statement) {
            statements.add(statement);
            freeUntil = 0; // A REPLACE must not rely on another statement's look.
        }
        return this;
    }

    void keep(Object presetId) {
        hasPresetIds = true;
        column.ids().keep(presetId, database);
    }

    /** They do once a statement that hides collisions has drawn ids for them. */
    boolean needGuard() {
        return needGuard;
    }

    Object[] drawFree(KeySlots slots, int count, IdType type) {
        Object[] drawn;
        do {
            drawn = column.ids().next(count, type, database);
        } while (!areFree(slots, drawn));
        return drawn;
    }

    /** If they are not, the next draw is above the table's rows. */
    boolean areFree(KeySlots slots, Object[] ids) {
        if (!slots.hidesCollisions()) {
            return true;
        }
        needGuard = true;
        // A REPLACE has no clause for a guard and leaves no trace of what it has deleted, so its look must see more.
        boolean replaces = slots.conflict() == Conflict.REPLACE && database.syntax() == Syntax.MYSQL;
        Reader reader = replaces ? uncommitted() : database;
        // A sharding layer may refuse a query for a range of ids.
        boolean byRange = column.definition().holdsNumbers() && column.shape().direct();
        boolean free = byRange
                ? Arrays.stream(ids).allMatch(id -> isFree(((Number) id).longValue(), reader))
                : column.missing(List.of(ids), reader, "").size() == ids.length;
        if (!free) {
            column.ids().source(database).recheck();
        }
        if (!free && replaces && byRange) {
            // The session itself may see none of those rows, so it would pass them one by one.
            long highest = column.taken("max", freeFrom, reader);
            column.ids().source(database).keepUpTo(highest == Long.MAX_VALUE ? freeFrom : highest, database);
        }
        return free;
    }

    /**
     * For ids that the rendered SQL already holds, so that it is too late to pass over those that are taken. Only this
     * call fails: the earlier ones stay in the batch, and their objects keep their ids.
     */
    void requireFree(KeySlots slots, Object[] ids) {
        if (!areFree(slots, ids)) {
            throw collision(null);
        }
    }

    Reader uncommitted() {
        return database.uncommitted(statements.get(0).getConfiguration());
    }

    private boolean isFree(long id, Reader reader) {
        if (id < freeFrom || id >= freeUntil) {
            freeFrom = id;
            freeUntil = column.taken("min", id, reader);
        }
        return id < freeUntil;
    }

    /** Whether an earlier call of this batch gave an object that id. */
    boolean isQueued(Object id) {
        queuedIds.forEach(queued -> indexedIds.add(queued.toString()));
        queuedIds.clear();
        return indexedIds.contains(id.toString());
    }

    /**
     * Takes note of the rows that a call has written or added to the batch.
     *
     * @param index the call's place in the batch
     */
    void add(InsertCall.Completed call, Target target, int index, boolean queued) {
        ObjectIds objects = call.draft() instanceof Draft.ObjectsFilled filled
                        && filled.objects().areThoseOf(target)
                ? filled.objects().ids
                : null;
        List<Object> fresh =
                target.slots().conflict() == Conflict.IGNORE ? call.ids().of(target) : List.of();
        if (!fresh.isEmpty()) {
            ParsedSql parsed = call.draft().sql().plan().parsed();
            boolean hasOwnCount = parsed.inserts().size() == 1 && parsed.main() != null;
            ObjectId only = objects != null && objects.size() == 1 ? objects.get(0) : null;
            mayBeIgnored.add(
                    new IgnoredRows(hasOwnCount ? index : -1, target.slots().size(), fresh, only));
        }
        for (int i = 0; queued && objects != null && i < objects.needing().size(); i++) {
            queuedIds.add(objects.needing().get(i).drawn());
        }
        if (queued && target.slots().hidesCollisions()) {
            guardedObjects.addAll(objects == null ? List.of() : objects.needing());
            guardedObjects.addAll(call.ids().entitiesOf(target));
        }
    }

    boolean mayHaveIgnoredRows() {
        return !mayBeIgnored.isEmpty();
    }

    /** Call it once the rows are written. It fails if {@link IgnoredRows#settle} says so. */
    void check(int[] counts, boolean warned) throws SQLException {
        if (!mayBeIgnored.isEmpty() && IgnoredRows.settle(mayBeIgnored, counts, warned, this)) {
            takeGuardedIdsBack();
            throw collision(null);
        }
        mayBeIgnored.clear();
    }

    void failed(Throwable failure) {
        boolean ours = !(failure instanceof BatchExecutorException batch)
                || statements.stream().anyMatch(statement -> statement.getId().equals(batch.getFailingStatementId()));
        if (ours && needGuard && CollisionGuard.hasRaised(failure)) {
            takeGuardedIdsBack();
            throw collision(failure);
        } else if (ours) {
            column.ids().insertFailed(failure, !hasPresetIds);
        }
    }

    /** In a retry, these ids would pass for the application's own, and the statement could overwrite another row. */
    void takeGuardedIdsBack() {
        guardedObjects.forEach(ObjectId::restore);
    }

    private IdGenException collision(@Nullable Throwable cause) {
        column.ids().source(database).idWasTaken();
        String message = "An id from idgen was already taken in " + column.table() + ". The row that has it is"
                + " unchanged, and the new one was not written. Roll back, and try again. idgen then logs the likely"
                + " cause.";
        return new IdGenException(message, cause);
    }
}
