package dev.idgen.mybatis.internal.sql;

import dev.idgen.mybatis.internal.sql.Insert.Row;
import dev.idgen.mybatis.internal.sql.Insert.Value;
import dev.idgen.mybatis.internal.sql.SqlLexer.Token;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import java.util.stream.IntStream;

/**
 * The rows after {@code VALUES}. A statement may have millions, so only their places are kept, and a row is read again
 * whenever it is asked for.
 */
final class ValueRows extends AbstractList<Row> implements RandomAccess {
    private final String sql;
    private final Syntax syntax;
    /** For each row: where it starts, and how many parameter markers stand before it. */
    private final int[] places;

    private final boolean complete;

    private ValueRows(SqlLexer lexer, int[] places, boolean complete) {
        this.sql = lexer.sql;
        this.syntax = lexer.syntax;
        this.places = places;
        this.complete = complete;
    }

    static ValueRows read(SqlLexer lexer) {
        IntStream.Builder places = IntStream.builder();
        boolean complete;
        do {
            lexer.skip("row");
            complete = lexer.skip(Token.OPEN);
            if (complete) {
                places.add(lexer.previousEnd()).add(lexer.parameters());
                while (!lexer.atEndOfStatement()) {
                    lexer.skipTerm();
                }
                complete = lexer.skip(Token.CLOSE);
            }
        } while (complete && lexer.skip(","));
        return new ValueRows(lexer, places.build().toArray(), complete);
    }

    /** Whether each row has both its parentheses. */
    boolean areComplete() {
        return complete;
    }

    @Override
    public Row get(int index) {
        return row(new SqlLexer(sql, syntax, places[2 * index], places[2 * index + 1]), List.of());
    }

    @Override
    public int size() {
        return places.length / 2;
    }

    /** Reads values with commas between them. */
    static Row row(SqlLexer lexer, List<String> endWords) {
        Row row = new Row(lexer.previousEnd(), lexer.parameters(), new ArrayList<>());
        if (lexer.token() != Token.CLOSE) {
            do {
                row.values().add(value(lexer, endWords));
            } while (lexer.skip(","));
        }
        return row;
    }

    /** Reads up to the next comma, closing parenthesis or end word that is not nested. */
    static Value value(SqlLexer lexer, List<String> endWords) {
        int start = lexer.start();
        int parameter = lexer.parameters();
        ValueShape shape = new ValueShape();
        for (int depth = 0; lexer.token() != Token.END; lexer.advance()) {
            if (depth == 0 && (lexer.atEndOfStatement() || lexer.is(",") || lexer.isAny(endWords))) {
                break;
            }
            depth += lexer.nesting();
            shape.add(lexer);
        }
        return new Value(shape.kind(), start, Math.max(start, lexer.previousEnd()), parameter, lexer.parameters());
    }
}
