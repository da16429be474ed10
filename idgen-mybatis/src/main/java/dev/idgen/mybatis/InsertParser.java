package dev.idgen.mybatis;

import dev.idgen.mybatis.Insert.Conflict;
import dev.idgen.mybatis.Insert.Form;
import dev.idgen.mybatis.Insert.Kind;
import dev.idgen.mybatis.Insert.Row;
import dev.idgen.mybatis.Insert.Value;
import dev.idgen.mybatis.SqlLexer.Token;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the INSERTs in a SQL text, in one pass. It locates their parts and leaves validation to the database. */
final class InsertParser {
    private static final List<String> VERBS = List.of("insert", "replace", "merge", "upsert");
    private static final List<String> MODIFIERS =
            List.of("low_priority", "high_priority", "delayed", "or", "abort", "fail", "rollback");
    private static final List<String> SOURCES = List.of("values", "value", "set", "default", "select", "table", "from");
    private static final List<String> AFTER_SELECT_LIST = List.of("from", "where", "union", "on", "returning");
    private static final List<String> AFTER_ASSIGNMENTS = List.of("on", "as", "returning");

    private final SqlLexer lexer;
    private Conflict conflict = Conflict.FAIL;
    private @Nullable List<String> columns;
    private int columnsAt;
    private List<String> conflictColumns = List.of();

    private InsertParser(SqlLexer lexer) {
        this.lexer = lexer;
    }

    static ParsedSql parse(String sql, Dialect dialect) {
        SqlLexer lexer = new SqlLexer(sql, dialect);
        List<Insert> inserts = new ArrayList<>(1);
        SqlName target = null;
        int depth = 0;
        boolean startsStatement = true;
        while (lexer.token() != Token.END) {
            if (isAny(lexer, VERBS)) {
                Insert insert = new InsertParser(lexer).insert(startsStatement);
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
        return new ParsedSql(sql, inserts, target, lexer.parameters());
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
        return new Insert(table, columns, columnsAt, form, rows, conflict, conflictColumns);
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
        if (lexer.skip("select")) {
            lexer.skip("distinct");
            rows.add(row(AFTER_SELECT_LIST));
        }
        return Form.QUERY;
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
        Shape shape = Shape.EMPTY;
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
                    conflict = conflict == Conflict.IGNORE ? conflict : Conflict.UPDATE;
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
        return lexer.token() == Token.WORD && words.stream().anyMatch(lexer::is);
    }

    /** The states of an automaton that tells what a value is from its tokens. */
    private enum Shape {
        EMPTY(Kind.ABSENT),
        ABSENT(Kind.ABSENT),
        LITERAL(Kind.LITERAL),
        COLUMN(Kind.COLUMN),
        QUALIFIER(Kind.EXPRESSION),
        CAST(Kind.EXPRESSION),
        NULLIF(Kind.EXPRESSION),
        NULLIF_PARAMETER(Kind.EXPRESSION),
        PARAMETER(Kind.PARAMETER),
        TYPED_PARAMETER(Kind.PARAMETER),
        EXPRESSION(Kind.EXPRESSION);

        final Kind kind;

        Shape(Kind kind) {
            this.kind = kind;
        }

        Shape then(SqlLexer lexer) {
            Token token = lexer.token();
            if (token == Token.OPEN || token == Token.CLOSE) {
                return this == COLUMN && token == Token.OPEN ? EXPRESSION : this;
            }
            return switch (this) {
                case EMPTY -> first(lexer);
                case CAST -> token == Token.PARAMETER ? PARAMETER : EXPRESSION;
                case NULLIF -> token == Token.PARAMETER ? NULLIF_PARAMETER : EXPRESSION;
                case NULLIF_PARAMETER -> token == Token.COMMA ? this : isBlankKey(lexer) ? PARAMETER : EXPRESSION;
                case PARAMETER -> lexer.is("::") || lexer.is("as") ? TYPED_PARAMETER : EXPRESSION;
                case TYPED_PARAMETER -> token == Token.WORD || token == Token.NUMBER ? this : EXPRESSION;
                case COLUMN -> token == Token.DOT ? QUALIFIER : EXPRESSION;
                case QUALIFIER -> lexer.is("nextval") ? EXPRESSION : COLUMN;
                case ABSENT, LITERAL, EXPRESSION -> EXPRESSION;
            };
        }

        private static boolean isBlankKey(SqlLexer lexer) {
            return lexer.is("0") || lexer.is("'0'") || lexer.is("''");
        }

        private static Shape first(SqlLexer lexer) {
            return switch (lexer.token()) {
                case PARAMETER -> PARAMETER;
                case NUMBER, STRING -> isBlankKey(lexer) ? ABSENT : LITERAL;
                case WORD ->
                    lexer.is("null") || lexer.is("default")
                            ? ABSENT
                            : lexer.is("cast") ? CAST : lexer.is("nullif") ? NULLIF : COLUMN;
                case QUOTED_NAME -> COLUMN;
                default -> lexer.is("*") ? COLUMN : EXPRESSION;
            };
        }
    }
}
