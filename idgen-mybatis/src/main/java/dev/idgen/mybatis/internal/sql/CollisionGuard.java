package dev.idgen.mybatis.internal.sql;

import dev.idgen.internal.schema.Column;
import dev.idgen.mybatis.internal.sql.Insert.UpdateClause;
import java.util.regex.Pattern;

/**
 * SQL that makes an upsert fail, instead of updating, when the row that it meets has the very id that idgen has just
 * drawn. The database evaluates it on the locked row, so it sees what no query beforehand can: a row that was not
 * committed yet, or is newer than the transaction's snapshot.
 *
 * <p>Neither database can raise an error of our own in an expression, so MySQL is made to overflow, and PostgreSQL to
 * fail a cast. Where some rows may bring their own ids, a parameter marker takes the fresh ones, as in {@code ,7,8,}.
 * Otherwise there is none, since it would keep a driver from joining a batch into one statement.
 *
 * <pre>
 * on duplicate key update id = if(18446744073709551615 + (id = values(id) and true), id, id), [the assignments]
 * do update set ... where case when t.id = excluded.id and true then cast(...) else ([the condition]) end
 * </pre>
 */
public final class CollisionGuard {

    /** Matches the two errors, but not the SQL, which a driver may quote in any message. */
    private static final Pattern ERROR = Pattern.compile("'\\(?18446744073709551615 \\+|idgen:taken:[^']");

    private CollisionGuard() {}

    /** Puts the guard at the start of the update. It leaves the meaning of the rest as it is. */
    public static void write(SqlEditor sql, Column column, UpdateClause update, boolean allFresh, Syntax syntax) {
        String key = update.qualifier() + column.quotedName();
        // Adding 0 drops the padding of a ZEROFILL column.
        String listed = "position(concat(',', " + key + (column.holdsNumbers() ? " + 0" : "") + ", ',') in ?) > 0";
        String isFresh = allFresh ? "true" : listed;
        if (syntax == Syntax.MYSQL) {
            String assignment = " %1$s = if(18446744073709551615 + (%1$s = values(%1$s) and %2$s), %1$s, %1$s),";
            sql.insert(update.at(), assignment.formatted(key, isFresh));
            return;
        }
        String check =
                " case when %1$s = excluded.%2$s and %3$s then cast(concat('idgen:taken:', %1$s) as boolean) else "
                        .formatted(key, column.quotedName(), isFresh);
        // The condition goes inside the CASE. Beside it, PostgreSQL could find it constant and drop the guard.
        if (update.end() == update.at()) {
            sql.insert(update.at(), " where" + check + "true end ");
        } else {
            sql.insert(update.at(), check + "(");
            sql.insert(update.end(), ") end ");
        }
    }

    public static boolean hasRaised(Throwable failure) {
        // MyBatis repeats the driver's message in its own.
        return ERROR.matcher(String.valueOf(failure.getMessage())).find();
    }
}
