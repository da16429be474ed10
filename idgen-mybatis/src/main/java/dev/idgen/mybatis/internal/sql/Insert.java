package dev.idgen.mybatis.internal.sql;

import dev.idgen.internal.schema.SqlName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the parts of one INSERT stand in its SQL text.
 *
 * @param columns the listed columns, unquoted; null if there is no list
 * @param columnsAt where a new first column goes
 * @param conflictColumns those of {@code ON CONFLICT (...)}; empty if it names none
 * @param update its {@code ON DUPLICATE KEY UPDATE} or {@code DO UPDATE}, if it has one
 * @param end where the INSERT ends
 */
public record Insert(
        SqlName table,
        @Nullable List<String> columns,
        int columnsAt,
        Form form,
        List<Row> rows,
        Conflict conflict,
        List<String> conflictColumns,
        @Nullable UpdateClause update,
        int end) {

    /** Whether a taken value in that column gives no error, but drops the new row or overwrites the old one. */
    public boolean hidesCollisionsIn(String column) {
        return conflict != Conflict.FAIL && (conflictColumns.isEmpty() || conflictsOn(column));
    }

    boolean conflictsOn(String column) {
        return conflictColumns.stream().anyMatch(column::equalsIgnoreCase);
    }

    enum Form {
        VALUES,
        /** MySQL's {@code SET column = value, ...}. */
        SET,
        /** One empty row, whose position is the end of the words {@code DEFAULT VALUES}. */
        DEFAULT_VALUES,
        /** {@code SELECT ... UNION ALL SELECT ...} from no table, so that each select list is at most one row. */
        SELECT_LISTS,
        /** Any other query, with its select lists as rows, or a form that is not understood, with no row. */
        QUERY
    }

    /** What happens to a row that conflicts with an existing one. */
    public enum Conflict {
        FAIL,
        IGNORE,
        /** The new row, with its key, takes the old one's place. */
        REPLACE,
        /** The old row is updated, and keeps its key. */
        UPDATE,
        /** As {@link #UPDATE}, under a condition that may pass the row over. */
        UPDATE_SOME
    }

    /**
     * Where an upsert's update can get a further first assignment, on MySQL, or a further first condition.
     *
     * @param end where the statement's own condition ends; equal to {@code at} if it has none
     * @param parameter how many parameter markers stand before {@code at}
     * @param qualifier what must precede a column's name there, with its dot
     */
    public record UpdateClause(int at, int end, int parameter, String qualifier) {}

    /**
     * One row of values.
     *
     * @param at where a new first value goes
     * @param firstParameter how many parameter markers stand before the row
     */
    public record Row(int at, int firstParameter, List<Value> values) {}

    /** Its parameter markers are those from {@code parameter} up to, but without, {@code endParameter}. */
    public record Value(ValueKind kind, int start, int end, int parameter, int endParameter) {}

    public enum ValueKind {
        /** One parameter marker, perhaps cast, in parentheses or in {@code nullif(?, 0)}. */
        PARAMETER,
        /** The INSERT does not list the column. The value is empty, and stands at the start of its row. */
        OMITTED,
        DEFAULT,
        NULL,
        /** 0, with which MySQL is asked for a key, or the empty text of an unset {@code '${id}'}. */
        ZERO,
        /** Any other number or string. */
        LITERAL,
        COLUMN,
        EXPRESSION;

        /** Whether the database works out a key of this kind. */
        public boolean isComputed() {
            return this == COLUMN || this == EXPRESSION;
        }

        /** Whether a key of this kind is left to the database. */
        public boolean isBlank() {
            return this == OMITTED || this == DEFAULT || this == NULL || this == ZERO;
        }
    }
}
