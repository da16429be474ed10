package dev.idgen.mybatis.internal.call;

import dev.idgen.mybatis.internal.parameter.ObjectId;
import dev.idgen.mybatis.internal.sql.Syntax;
import dev.idgen.mybatis.internal.table.SessionDatabase;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One call that has given fresh ids to an INSERT IGNORE or ON CONFLICT DO NOTHING. A row may be ignored for any conflict
 * but one on its id.
 *
 * @param index its place among the update counts; negative if its count covers other rows too
 * @param object the one that holds the id, if the call has just one row
 */
record IgnoredRows(
        int index, int rows, List<Object> ids, @Nullable ObjectId object) {

    /**
     * Looks into the calls that have written fewer rows than they had, and tells whether a row was ignored because its
     * id was taken. A call's only object loses its id if its row was ignored.
     *
     * @param counts of each call, negative or absent where the driver does not tell
     * @param warned whether the database's warnings are about these calls
     */
    static boolean settle(List<IgnoredRows> calls, int[] counts, boolean warned, PendingRows table)
            throws SQLException {
        List<IgnoredRows> tooShort =
                calls.stream().filter(call -> call.count(counts) < call.rows).toList();
        SessionDatabase database = table.database;
        boolean hasSnapshot = database.syntax() == Syntax.MYSQL
                && !tooShort.isEmpty()
                && !database.get().getAutoCommit();
        // Before any other query, which would clear them.
        List<String> warnings = hasSnapshot && warned ? database.duplicates() : List.of();
        List<Object> ids = tooShort.stream().flatMap(call -> call.ids.stream()).toList();
        Set<Object> unseen = new HashSet<>(table.column.missing(ids, database, ""));
        int mostWritten = 0;
        // The latest first, in case one object was passed several times.
        for (int i = tooShort.size() - 1; i >= 0; i--) {
            IgnoredRows call = tooShort.get(i);
            mostWritten += call.count(counts) < 0 ? call.ids.size() : Math.min(call.count(counts), call.ids.size());
            if (call.object != null && unseen.contains(call.object.drawn()) && call.object.isHeld()) {
                call.object.restore();
            }
        }
        // If the table has more of the ids than were written, a stranger has written one.
        return ids.size() - unseen.size() > mostWritten
                || (hasSnapshot && isTakenPastSnapshot(unseen, warnings, table));
    }

    /** MySQL keeps only a few warnings. A locking read could see the rest, but its gap locks make writers deadlock. */
    private static boolean isTakenPastSnapshot(Set<Object> unseen, List<String> warnings, PendingRows table) {
        boolean named = warnings.stream()
                .filter(text -> text.contains("PRIMARY'"))
                .anyMatch(text -> unseen.stream().anyMatch(id -> text.contains("'" + id + "'")));
        return named
                || (warnings.size() < unseen.size()
                        && table.column
                                        .missing(List.copyOf(unseen), table.uncommitted(), "")
                                        .size()
                                < unseen.size());
    }

    private int count(int[] counts) {
        return index >= 0 && index < counts.length ? counts[index] : -1;
    }
}
