package dev.idgen.mybatis.internal.sql;

import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import dev.idgen.mybatis.internal.sql.Insert.Form;
import dev.idgen.mybatis.internal.sql.Insert.Kind;
import dev.idgen.mybatis.internal.sql.Insert.Row;
import dev.idgen.mybatis.internal.sql.Insert.Value;
import dev.idgen.mybatis.internal.sql.SqlLexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the INSERTs in a SQL text, in one pass. It locates their parts and leaves validation to the database. */
public final class InsertParser {
    private static final List<String> VERBS = List.of("insert", "replace", "merge", "upsert");
    private static final Pattern ANY_VERB = Pattern.compile(String.join("|", VERBS), Pattern.CASE_INSENSITIVE);
    private static final List<String> OTHER_VERBS = List.of("select", "update", "delete");
    /** An INSERT after one of these is not run now, as in the body of a trigger. */
    private static final List<String> DEFINITIONS = List.of("create", "alter", "prepare", "explain");

    private static final List<String> MODIFIERS =
            List.of("low_priority", "high_priority", "delayed", "or", "abort", "fail", "rollback");
    private static final List<String> SOURCES = List.of("values", "value", "set", "default", "select", "table", "from");
    private static final List<String> AFTER_SELECT_LIST = List.of("from", "where", "union", "on", "returning");
    private static final List<String> AFTER_QUERY = List.of("union", "except", "intersect", "minus", "on", "returning");
    private static final List<String> AFTER_ASSIGNMENTS = List.of("on", "as", "returning");

    private final SqlLexer lexer;
    private final Dialect dialect;
    private Conflict conflict = Conflict.FAIL;
    private @Nullable List<String> columns;
    private int columnsAt;
    private List<String> conflictColumns = List.of();

    private InsertParser(SqlLexer lexer, Dialect dialect) {
        this.lexer = lexer;
        this.dialect = dialect;
    }

    /** A quick test that needs no connection, and that nearly every query, UPDATE and DELETE fails. */
    public static boolean mayInsert(String sql) {
        SqlLexer lexer = new SqlLexer(sql, Dialect.MYSQL);
        if (isAny(lexer, OTHER_VERBS)) {
            int end = sql.indexOf(';');
            return end >= 0 && ANY_VERB.matcher(sql).find(end);
        }
        return ANY_VERB.matcher(sql).find();
    }

    /** Whether a name may lead to another table once this statement has run. */
    public static boolean mayChangeSchema(String sql) {
        SqlLexer lexer = new SqlLexer(sql, Dialect.MYSQL);
        return lexer.is("set") || lexer.is("reset") || sql.contains("search_path");
    }

    public static boolean isDefinition(String sql) {
        return isAny(new SqlLexer(sql, Dialect.MYSQL), DEFINITIONS);
    }

    public static ParsedSql parse(String sql, Dialect dialect) {
        SqlLexer lexer = new SqlLexer(sql, dialect);
        List<Insert> inserts = new ArrayList<>(1);
        SqlName target = null;
        int depth = 0;
        boolean startsStatement = true;
        while (lexer.token() != Token.END && !(startsStatement && isAny(lexer, DEFINITIONS))) {
            if (isAny(lexer, VERBS)) {
                Insert insert = new InsertParser(lexer, dialect).insert(startsStatement);
                if (insert != null) {
                    inserts.add(insert);
                    target = target == null && depth == 0 ? insert.table() : target;
                }
                startsStatement = false;
            } else {
                startsStatement = lexer.token() == Token.SEMICOLON;
                if (lexer.token() == Token.OPEN) {
                    depth++;
                } else if (lexer.token() == Token.CLOSE && depth > 0) {
                    depth--;
                }
                lexer.advance();
            }
        }
        List<SqlName> tables = inserts.stream().map(Insert::table).distinct().toList();
        return new ParsedSql(sql, inserts, tables, target, lexer.parameters());
    }

    private @Nullable Insert insert(boolean startsStatement) {
        boolean merge = lexer.is("merge");
        conflict = lexer.is("insert") ? Conflict.FAIL : Conflict.REPLACE;
        lexer.advance();
        boolean multiTable = lexer.skip("all") || lexer.skip("first");
        modifiers();
        // Within a statement, INSERT and REPLACE are also the names of functions.
        SqlName table = lexer.skip("into") || startsStatement ? SqlName.read(lexer) : null;
        if (table == null) {
            return null;
        }
        List<Row> rows = new ArrayList<>();
        Form form = header(merge) && !multiTable ? source(rows) : Form.QUERY;
        if (form == Form.VALUES && (lexer.is("union") || lexer.is("order") || lexer.is("limit"))) {
            form = Form.QUERY;
        }
        tail();
        return new Insert(table, columns, columnsAt, form, rows, conflict, conflictColumns, lexer.start());
    }

    private void modifiers() {
        while (true) {
            if (lexer.is("ignore")) {
                conflict = Conflict.IGNORE;
            } else if (lexer.is("replace")) {
                conflict = Conflict.REPLACE;
            } else if (!isAny(lexer, MODIFIERS)) {
                return;
            }
            lexer.advance();
        }
    }

    /** Reads the column list and whatever else precedes the rows. False if the rows' keys will not be stored. */
    private boolean header(boolean merge) {
        while (!atEndOfStatement() && !isAny(lexer, SOURCES)) {
            if (merge && lexer.is("using")) {
                conflict = Conflict.UPDATE_SOME;
                while (!atEndOfStatement() && !lexer.skip("insert")) {
                    skipTerm();
                }
            } else if (lexer.skip("overriding")) {
                if (lexer.is("user")) {
                    return false;
                }
                lexer.skip("system");
                lexer.skip("value");
            } else if (lexer.skip("partition") || lexer.skip("with") || lexer.skip("key")) {
                skipTerm();
            } else if (columns == null && lexer.token() == Token.OPEN) {
                columnList();
            } else {
                skipTerm();
            }
        }
        return true;
    }

    private void columnList() {
        columnsAt = lexer.start() + 1;
        lexer.advance();
        if (lexer.is("select") || lexer.is("with")) {
            return;
        }
        columns = names();
    }

    /** Reads a list of columns, and its closing parenthesis. */
    private List<String> names() {
        List<String> names = new ArrayList<>();
        while (!atEndOfStatement()) {
            names.add(columnName());
            value(List.of());
            lexer.skip(Token.COMMA);
        }
        lexer.skip(Token.CLOSE);
        return names;
    }

    private String columnName() {
        SqlName name = SqlName.read(lexer);
        return name == null ? "" : name.last().unquoted();
    }

    private Form source(List<Row> rows) {
        if (lexer.skip("values") || lexer.skip("value")) {
            do {
                lexer.skip("row");
                if (!lexer.skip(Token.OPEN)) {
                    return Form.QUERY;
                }
                rows.add(row(List.of()));
                if (!lexer.skip(Token.CLOSE)) {
                    return Form.QUERY;
                }
            } while (lexer.skip(Token.COMMA));
            return Form.VALUES;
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
        return selectLists(rows, true) ? Form.SELECT_LISTS : Form.QUERY;
    }

    /** Reads the select list of each part of a union. True if each gives at most one row. */
    private boolean selectLists(List<Row> rows, boolean outermost) {
        boolean single = true;
        while (lexer.skip("select")) {
            single &= !lexer.skip("distinct");
            Row row = row(AFTER_SELECT_LIST);
            boolean from = lexer.skip("from");
            if (from && outermost && isStar(row) && lexer.skip(Token.OPEN)) {
                // In "select x.* from (select ...) x", the inner query has the values.
                selectLists(rows, false);
                while (!atEndOfStatement()) {
                    skipTerm();
                }
                lexer.skip(Token.CLOSE);
                return false;
            }
            rows.add(row);
            single &= !from || (lexer.skip("dual") && (lexer.is("where") || atEndOfQuery()));
            // PostgreSQL has functions that return several rows, such as unnest.
            single &= dialect != Dialect.POSTGRESQL
                    || row.values().stream().noneMatch(value -> value.kind() == Kind.EXPRESSION);
            while (!atEndOfQuery()) {
                skipTerm();
            }
            if (!lexer.skip("union")) {
                return single && (atEndOfStatement() || lexer.is("on") || lexer.is("returning"));
            }
            // H2 cannot tell the type of a marker in a union.
            single &= lexer.skip("all") && dialect != Dialect.H2;
        }
        return false;
    }

    private boolean isStar(Row row) {
        return row.values().size() == 1
                && lexer.endsWithStar(row.values().get(0).end());
    }

    private boolean atEndOfQuery() {
        return atEndOfStatement() || isAny(lexer, AFTER_QUERY);
    }

    private Row row(List<String> endWords) {
        Row row = new Row(lexer.previousEnd(), lexer.parameters(), new ArrayList<>());
        if (lexer.token() != Token.CLOSE) {
            do {
                row.values().add(value(endWords));
            } while (lexer.skip(Token.COMMA));
        }
        return row;
    }

    private Row assignments() {
        Row row = new Row(lexer.start(), lexer.parameters(), new ArrayList<>());
        List<String> names = new ArrayList<>();
        do {
            names.add(columnName());
            lexer.skip(":");
            lexer.skip("=");
            row.values().add(value(AFTER_ASSIGNMENTS));
        } while (lexer.skip(Token.COMMA));
        columns = names;
        return row;
    }

    /** Reads up to the next comma, closing parenthesis or end word that is not nested. */
    private Value value(List<String> endWords) {
        int start = lexer.start();
        int parameter = lexer.parameters();
        ValueShape shape = ValueShape.EMPTY;
        for (int depth = 0; lexer.token() != Token.END; lexer.advance()) {
            if (depth == 0 && (atEndOfStatement() || lexer.token() == Token.COMMA || isAny(lexer, endWords))) {
                break;
            }
            if (lexer.token() == Token.OPEN) {
                depth++;
            } else if (lexer.token() == Token.CLOSE) {
                depth--;
            }
            shape = shape.then(lexer);
        }
        return new Value(shape.kind, start, Math.max(start, lexer.previousEnd()), parameter, lexer.parameters());
    }

    /** Reads the rest of the statement, for a clause about conflicts. */
    private void tail() {
        boolean inAction = false;
        while (!atEndOfStatement()) {
            if (lexer.skip("on")) {
                if (lexer.is("duplicate") || lexer.is("conflict")) {
                    conflict = conflict == Conflict.IGNORE ? Conflict.UPDATE_SOME : Conflict.UPDATE;
                }
                if (lexer.skip("conflict") && lexer.skip(Token.OPEN)) {
                    conflictColumns = names();
                }
            } else if (lexer.skip("do")) {
                conflict = lexer.is("nothing") ? Conflict.IGNORE : conflict;
                inAction = true;
            } else if (inAction && lexer.skip("where")) {
                conflict = Conflict.UPDATE_SOME;
            } else {
                skipTerm();
            }
        }
    }

    /** Skips one token, or a whole parenthesis. */
    private void skipTerm() {
        int depth = 0;
        do {
            if (lexer.token() == Token.OPEN) {
                depth++;
            } else if (lexer.token() == Token.CLOSE) {
                depth--;
            }
            lexer.advance();
        } while (depth > 0 && lexer.token() != Token.END);
    }

    private boolean atEndOfStatement() {
        return lexer.token() == Token.END || lexer.token() == Token.SEMICOLON || lexer.token() == Token.CLOSE;
    }

    private static boolean isAny(SqlLexer lexer, List<String> words) {
        for (int i = 0; lexer.token() == Token.WORD && i < words.size(); i++) {
            if (lexer.is(words.get(i))) {
                return true;
            }
        }
        return false;
    }
}
