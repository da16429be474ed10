package dev.idgen.mybatis.internal.sql;

import dev.idgen.mybatis.internal.sql.Insert.Kind;
import dev.idgen.mybatis.internal.sql.SqlLexer.Token;
import java.util.Locale;

/** The states of an automaton that tells what a value is from its tokens. */
enum ValueShape {
    EMPTY(Kind.NULL),
    DEFAULT(Kind.DEFAULT),
    NULL(Kind.NULL),
    ZERO(Kind.ZERO),
    LITERAL(Kind.LITERAL),
    COLUMN(Kind.COLUMN),
    QUALIFIER(Kind.EXPRESSION),
    CAST(Kind.EXPRESSION),
    NULLIF(Kind.EXPRESSION),
    NULLIF_PARAMETER(Kind.EXPRESSION),
    PARAMETER(Kind.PARAMETER),
    TYPED_PARAMETER(Kind.PARAMETER),
    ALIASED_PARAMETER(Kind.PARAMETER),
    EXPRESSION(Kind.EXPRESSION);

    final Kind kind;

    ValueShape(Kind kind) {
        this.kind = kind;
    }

    ValueShape then(SqlLexer lexer) {
        Token token = lexer.token();
        if (token == Token.OPEN || token == Token.CLOSE) {
            return this == COLUMN && token == Token.OPEN ? EXPRESSION : this;
        }
        boolean name = token == Token.WORD || token == Token.QUOTED_NAME;
        return switch (this) {
            case EMPTY -> first(lexer);
            case CAST -> token == Token.PARAMETER ? PARAMETER : EXPRESSION;
            case NULLIF -> token == Token.PARAMETER ? NULLIF_PARAMETER : EXPRESSION;
            case NULLIF_PARAMETER -> token == Token.COMMA ? this : isZero(lexer) ? PARAMETER : EXPRESSION;
            case PARAMETER ->
                lexer.is("::") || lexer.is("as") ? TYPED_PARAMETER : name ? ALIASED_PARAMETER : EXPRESSION;
            case TYPED_PARAMETER -> name || token == Token.NUMBER ? this : EXPRESSION;
            case COLUMN -> token == Token.DOT ? QUALIFIER : EXPRESSION;
            case QUALIFIER -> lexer.is("nextval") ? EXPRESSION : COLUMN;
            case DEFAULT, NULL, ZERO, LITERAL, ALIASED_PARAMETER, EXPRESSION -> EXPRESSION;
        };
    }

    private static boolean isZero(SqlLexer lexer) {
        return lexer.is("0") || lexer.is("'0'") || lexer.is("''");
    }

    private static ValueShape first(SqlLexer lexer) {
        return switch (lexer.token()) {
            case PARAMETER -> PARAMETER;
            case NUMBER, STRING -> isZero(lexer) ? ZERO : LITERAL;
            case WORD ->
                switch (lexer.text().toLowerCase(Locale.ROOT)) {
                    case "null" -> NULL;
                    case "default" -> DEFAULT;
                    case "cast" -> CAST;
                    case "nullif" -> NULLIF;
                    default -> COLUMN;
                };
            case QUOTED_NAME -> COLUMN;
            default -> lexer.is("*") ? COLUMN : EXPRESSION;
        };
    }
}
