package dev.idgen.mybatis.internal.sql;

import dev.idgen.internal.schema.SqlName;
import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import dev.idgen.mybatis.internal.sql.Insert.Form;
import dev.idgen.mybatis.internal.sql.Insert.Row;
import dev.idgen.mybatis.internal.sql.Insert.UpdateClause;
import dev.idgen.mybatis.internal.sql.Insert.ValueKind;
import dev.idgen.mybatis.internal.sql.SqlLexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the INSERTs in a SQL text, in one pass. It locates their parts and leaves validation to the database. */
public final class InsertParser {
    static final List<String> VERBS = List.of("insert", "replace", "merge", "upsert");
    static final Pattern ANY_VERB = Pattern.compile(String.join("|", VERBS), Pattern.CASE_INSENSITIVE);
    private static final List<String> OTHER_VERBS = List.of("select", "update", "delete");
    /** An INSERT after one of these may not be run now, as in the body of a trigger. */
    private static final List<String> DEFINITIONS = List.of("create", "alter", "prepare", "explain");
    /** The definitions that have no body, and so end at the next semicolon. */
    private static final Pattern WITHOUT_BODY = Pattern.compile(
            "(?i)(?:create|alter)\\s+(?:(?:or|replace|global|local|temp|temporary|unlogged|unique)\\s+){0,4}"
                    + "(?:table|index|sequence|view|schema|database)\\b");

    private static final Pattern SCHEMA_SWITCH =
            Pattern.compile("(?i)use\\b|select\\s+set_config\\s*\\(\\s*'search_path"
                    + "|(?:re)?set\\s+(?:local\\s+|session\\s+|current\\s+)?(?:search_path|schema)\\b");

    private static final Pattern CONFLICT_WORD = Pattern.compile("(?i)duplicate|conflict|ignore|replace|merge|upsert");

    private static final Pattern USER = Pattern.compile("(?i)\\s(?:role|authorization|all)\\b");

    private static final List<String> MODIFIERS =
            List.of("ignore", "replace", "low_priority", "high_priority", "delayed", "or", "abort", "fail", "rollback");
    private static final List<String> SOURCES = List.of("values", "value", "set", "default", "select", "table", "from");
    private static final List<String> AFTER_SELECT_LIST = List.of("from", "where", "union", "on", "returning");
    private static final List<String> AFTER_QUERY = List.of("union", "except", "intersect", "minus", "on", "returning");
    private static final List<String> AFTER_DUAL = List.of("where", "union", "on", "returning");
    private static final List<String> AFTER_ASSIGNMENTS = List.of("on", "as", "returning");

    private static final List<String> AFTER_UPDATE = List.of("where", "returning");

    private final SqlLexer lexer;

    private Conflict conflict = Conflict.FAIL;
    private @Nullable List<String> columns;
    private int columnsAt;
    private List<Row> rows = new ArrayList<>(1);
    private List<String> conflictColumns = List.of();
    private @Nullable SqlName alias;

    private InsertParser(SqlLexer lexer) {
        this.lexer = lexer;
    }

    /** A quick test that needs no connection, and that nearly every query, UPDATE and DELETE fails. */
    public static boolean mayInsert(String sql) {
        int from = new SqlLexer(sql, Syntax.MYSQL).isAny(OTHER_VERBS) ? sql.indexOf(';') : 0;
        return from >= 0 && ANY_VERB.matcher(sql).find(from);
    }

    /** A quick test that nearly every plain INSERT fails, and that no upsert or INSERT IGNORE does. */
    public static boolean mayHideConflicts(String sql) {
        return CONFLICT_WORD.matcher(sql).find();
    }

    /** Whether a name may lead to another table once this statement has run. */
    public static boolean mayChangeSchema(String sql) {
        SqlLexer lexer = new SqlLexer(sql, Syntax.MYSQL);
        // On PostgreSQL, the user is part of the search path.
        boolean changesUser =
                lexer.isAny(List.of("set", "reset")) && USER.matcher(sql).find();
        return changesUser || switchesSchema(lexer) || sql.contains("search_path");
    }

    public static boolean isDefinition(String sql) {
        return new SqlLexer(sql, Syntax.MYSQL).isAny(DEFINITIONS);
    }

    public static ParsedSql parse(String sql, Syntax syntax) {
        SqlLexer lexer = new SqlLexer(sql, syntax);
        List<Insert> inserts = new ArrayList<>(1);
        SqlName main = null;
        int depth = 0;
        int schemaSwitch = Integer.MAX_VALUE;
        boolean startsStatement = true;
        while (lexer.token() != Token.END) {
            if (startsStatement && lexer.isAny(DEFINITIONS)) {
                if (!startsWith(lexer, WITHOUT_BODY)) {
                    break;
                }
                while (lexer.token() != Token.END && !lexer.is(";")) {
                    lexer.advance();
                }
                continue;
            }
            if (startsStatement && switchesSchema(lexer)) {
                schemaSwitch = Math.min(schemaSwitch, lexer.start());
            }
            boolean mayStartInsert = lexer.isAny(VERBS);
            Insert insert = mayStartInsert ? new InsertParser(lexer).insert(startsStatement) : null;
            startsStatement = !mayStartInsert && lexer.is(";");
            if (insert != null) {
                inserts.add(insert);
                main = main == null && depth == 0 ? insert.table() : main;
            } else if (!mayStartInsert) {
                depth = Math.max(0, depth + lexer.nesting());
                lexer.advance();
            }
        }
        List<SqlName> tables = inserts.stream().map(Insert::table).distinct().toList();
        return new ParsedSql(sql, inserts, tables, main, lexer.parameters(), schemaSwitch);
    }

    /** Whether the statement at the cursor makes names lead to another database or schema. It leaves the cursor there. */
    private static boolean switchesSchema(SqlLexer lexer) {
        return lexer.isAny(List.of("use", "set", "reset", "select")) && startsWith(lexer, SCHEMA_SWITCH);
    }

    private static boolean startsWith(SqlLexer lexer, Pattern text) {
        return text.matcher(lexer.sql).region(lexer.start(), lexer.sql.length()).lookingAt();
    }

    /** The table that follows the verb at the cursor, which may also be a function's name; null if none does. */
    static @Nullable SqlName tableAfterVerb(SqlLexer lexer) {
        new InsertParser(lexer).verb();
        lexer.skip("into");
        return lexer.name();
    }

    /** Reads the verb and its modifiers. True for Oracle's INSERT into several tables. */
    private boolean verb() {
        conflict = lexer.is("insert") ? Conflict.FAIL : Conflict.REPLACE;
        lexer.advance();
        boolean multiTable = lexer.skip("all") || lexer.skip("first");
        for (; lexer.isAny(MODIFIERS); lexer.advance()) {
            conflict = lexer.is("ignore") ? Conflict.IGNORE : lexer.is("replace") ? Conflict.REPLACE : conflict;
        }
        return multiTable;
    }

    private @Nullable Insert insert(boolean startsStatement) {
        boolean merge = lexer.is("merge");
        boolean multiTable = verb();
        // Within a statement, INSERT and REPLACE are also the names of functions.
        SqlName table = lexer.skip("into") || startsStatement ? lexer.name() : null;
        if (table == null) {
            return null;
        }
        Form form = header(merge) && !multiTable ? source() : Form.QUERY;
        UpdateClause update = conflictClause(table.last().written());
        return new Insert(table, columns, columnsAt, form, rows, conflict, conflictColumns, update, lexer.start());
    }

    /** Reads the column list and whatever else precedes the rows. False if the rows' keys will not be stored. */
    private boolean header(boolean merge) {
        while (!lexer.atEndOfStatement() && !lexer.isAny(SOURCES)) {
            if (merge && lexer.is("using")) {
                conflict = Conflict.UPDATE_SOME;
                skipUntil(List.of("insert"));
                lexer.skip("insert");
            } else if (lexer.skip("as")) {
                alias = lexer.name();
            } else if (lexer.skip("overriding")) {
                if (lexer.is("user")) {
                    return false;
                }
                lexer.skip("system");
                lexer.skip("value");
            } else if (lexer.skip("partition") || lexer.skip("with") || lexer.skip("key")) {
                lexer.skipTerm();
            } else if (columns == null && lexer.skip(Token.OPEN)) {
                columnsAt = lexer.previousEnd();
                columns = lexer.is("select") || lexer.is("with") ? null : names();
            } else {
                lexer.skipTerm();
            }
        }
        return true;
    }

    /** Reads a list of columns, and its closing parenthesis. */
    private List<String> names() {
        List<String> names = new ArrayList<>();
        while (!lexer.atEndOfStatement()) {
            names.add(columnName());
            ValueRows.value(lexer, List.of());
            lexer.skip(",");
        }
        lexer.skip(Token.CLOSE);
        return names;
    }

    private String columnName() {
        SqlName name = lexer.name();
        return name == null ? "" : name.last().unquoted();
    }

    private Form source() {
        if (lexer.skip("values") || lexer.skip("value")) {
            ValueRows values = ValueRows.read(lexer);
            rows = values;
            return values.areComplete() && !lexer.isAny(List.of("union", "order", "limit")) ? Form.VALUES : Form.QUERY;
        }
        if (lexer.skip("set")) {
            rows.add(assignments());
            return Form.SET;
        }
        int start = lexer.start();
        if (lexer.skip("default") && lexer.skip("values")) {
            columns = List.of();
            columnsAt = start;
            rows.add(new Row(lexer.previousEnd(), lexer.parameters(), List.of()));
            return Form.DEFAULT_VALUES;
        }
        return selectLists(true) ? Form.SELECT_LISTS : Form.QUERY;
    }

    /** Reads the select list of each part of a union. True if each gives at most one row. */
    private boolean selectLists(boolean outermost) {
        boolean single = true;
        while (lexer.skip("select")) {
            single &= !lexer.skip("distinct");
            Row row = ValueRows.row(lexer, AFTER_SELECT_LIST);
            boolean star = row.values().size() == 1 && lexer.followsStar();
            boolean from = lexer.skip("from");
            if (from && outermost && star && lexer.skip(Token.OPEN)) {
                // In "select x.* from (select ...) x", the inner query has the values.
                selectLists(false);
                skipUntil(List.of());
                lexer.skip(Token.CLOSE);
                return false;
            }
            rows.add(row);
            single &= !from || (lexer.skip("dual") && (lexer.atEndOfStatement() || lexer.isAny(AFTER_DUAL)));
            // PostgreSQL has functions that return several rows, such as unnest.
            single &= lexer.syntax != Syntax.POSTGRESQL
                    || row.values().stream().noneMatch(value -> value.kind() == ValueKind.EXPRESSION);
            skipUntil(AFTER_QUERY);
            if (!lexer.skip("union")) {
                return single && (lexer.atEndOfStatement() || lexer.is("on") || lexer.is("returning"));
            }
            // H2 cannot tell the type of a marker in a union.
            single &= lexer.skip("all") && lexer.syntax != Syntax.H2;
        }
        return false;
    }

    private Row assignments() {
        Row row = new Row(lexer.start(), lexer.parameters(), new ArrayList<>());
        List<String> names = new ArrayList<>();
        do {
            names.add(columnName());
            lexer.skip(":");
            lexer.skip("=");
            row.values().add(ValueRows.value(lexer, AFTER_ASSIGNMENTS));
        } while (lexer.skip(","));
        columns = names;
        return row;
    }

    /** Reads the rest of the statement, for a clause about conflicts. */
    private @Nullable UpdateClause conflictClause(String table) {
        // On MySQL, an alias for the new row makes a bare column name ambiguous.
        String qualifier = lexer.is("as") ? table + "." : "";
        UpdateClause update = null;
        while (!lexer.atEndOfStatement()) {
            if (!lexer.skip("on")) {
                lexer.skipTerm();
            } else if (lexer.skip("duplicate") && lexer.skip("key") && lexer.skip("update")) {
                conflict = conflict == Conflict.IGNORE ? Conflict.UPDATE_SOME : Conflict.UPDATE;
                update = new UpdateClause(lexer.previousEnd(), lexer.previousEnd(), lexer.parameters(), qualifier);
            } else if (lexer.skip("conflict")) {
                update = onConflict(alias == null ? table : alias.toString());
            }
        }
        return update;
    }

    private @Nullable UpdateClause onConflict(String table) {
        conflictColumns = lexer.skip(Token.OPEN) ? names() : List.of();
        skipUntil(List.of("do"));
        if (lexer.skip("do") && lexer.is("nothing")) {
            conflict = Conflict.IGNORE;
            return null;
        }
        skipUntil(AFTER_UPDATE);
        conflict = lexer.skip("where") ? Conflict.UPDATE_SOME : Conflict.UPDATE;
        // Both rows agree in the conflict columns, and "excluded" still holds if a plugin renames the table.
        String qualifier = conflictColumns.isEmpty() ? table + "." : "excluded.";
        int at = lexer.previousEnd();
        int parameter = lexer.parameters();
        skipUntil(List.of("returning"));
        return new UpdateClause(at, lexer.previousEnd(), parameter, qualifier);
    }

    private void skipUntil(List<String> words) {
        while (!lexer.atEndOfStatement() && !lexer.isAny(words)) {
            lexer.skipTerm();
        }
    }
}
