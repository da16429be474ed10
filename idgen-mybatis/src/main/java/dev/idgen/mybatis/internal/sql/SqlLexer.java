package dev.idgen.mybatis.internal.sql;

import dev.idgen.internal.schema.SqlName;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the tokens of a SQL text, which skips white space and comments. It never steps back, so its time is
 * linear in the text's length, and it accepts any text: what is left open ends where the text does.
 */
final class SqlLexer {
    enum Token {
        /** A keyword, a name without quotes, or a number. */
        WORD,
        QUOTED_NAME,
        STRING,
        PARAMETER,
        OPEN,
        CLOSE,
        SYMBOL,
        END
    }

    final Syntax syntax;
    final String sql;
    private Token token = Token.SYMBOL;
    private int start;
    private int end;
    private int previousEnd;
    private int parameters;

    SqlLexer(String sql, Syntax syntax) {
        this(sql, syntax, 0, 0);
    }

    /** Starts at {@code from}, before which the text has that many parameter markers. */
    SqlLexer(String sql, Syntax syntax, int from, int parameters) {
        this.sql = sql;
        this.syntax = syntax;
        this.end = from;
        this.parameters = parameters;
        advance();
    }

    Token token() {
        return token;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    /** Where the token before the current one ended. */
    int previousEnd() {
        return previousEnd;
    }

    /** How many parameter markers stand before the current token. */
    int parameters() {
        return parameters;
    }

    String text() {
        return sql.substring(start, end);
    }

    /** Whether the current token is the given unquoted word or symbol, in any letter case. */
    boolean is(String word) {
        return end - start == word.length() && sql.regionMatches(true, start, word, 0, word.length());
    }

    boolean followsStar() {
        return sql.startsWith("*", previousEnd - 1);
    }

    /** How the current token changes the depth of parentheses. */
    int nesting() {
        return token == Token.OPEN ? 1 : token == Token.CLOSE ? -1 : 0;
    }

    boolean isAny(List<String> words) {
        for (int i = 0; token == Token.WORD && i < words.size(); i++) {
            if (is(words.get(i))) {
                return true;
            }
        }
        return false;
    }

    boolean skip(String word) {
        return skipIf(is(word));
    }

    boolean skip(Token expected) {
        return skipIf(token == expected);
    }

    private boolean skipIf(boolean found) {
        if (found) {
            advance();
        }
        return found;
    }

    /** Reads the name at the cursor; null if there is none. */
    @Nullable
    SqlName name() {
        List<SqlName.Part> parts = new ArrayList<>(2);
        do {
            if (token != Token.WORD && token != Token.QUOTED_NAME) {
                return null;
            }
            parts.add(new SqlName.Part(text()));
            advance();
        } while (skip("."));
        return new SqlName(parts);
    }

    /** Skips one token, or a whole parenthesis. */
    void skipTerm() {
        int depth = 0;
        do {
            depth += nesting();
            advance();
        } while (depth > 0 && token != Token.END);
    }

    boolean atEndOfStatement() {
        return token == Token.END || token == Token.CLOSE || is(";");
    }

    void advance() {
        parameters += token == Token.PARAMETER ? 1 : 0;
        previousEnd = end;
        int next = skipBlanks(end);
        boolean subscript = at(next) == '[' && opensSubscript(next);
        start = next;
        end = Math.min(start + 1, sql.length());
        token = start == sql.length() ? Token.END : subscript ? Token.OPEN : scan(sql.charAt(start));
    }

    private Token scan(char first) {
        Token unquoted = isWordPart(first) ? word() : symbol(first);
        // A word may be the prefix of a string, as in E'text'.
        boolean mayBeQuoted = "'\"`[$".indexOf(first) >= 0 || at(end) == '\'';
        int quoteEnd = mayBeQuoted ? endOf(syntax.quoted, start) : start;
        if (quoteEnd == start) {
            return unquoted;
        }
        end = quoteEnd;
        return "\"`[".indexOf(first) >= 0 ? Token.QUOTED_NAME : Token.STRING;
    }

    private Token symbol(char first) {
        if (at(end) == first && (first == ':' || (first == '?' && syntax == Syntax.POSTGRESQL))) {
            end++;
            return Token.SYMBOL;
        }
        return switch (first) {
            case '(' -> Token.OPEN;
            case ')', ']' -> Token.CLOSE;

            case '?' -> Token.PARAMETER;
            default -> Token.SYMBOL;
        };
    }

    /** H2 has both {@code ARRAY[1]} and, in one of its modes, {@code [name]}. Asked before the cursor moves. */
    private boolean opensSubscript(int bracket) {
        return switch (syntax) {
            case POSTGRESQL -> true;
            case H2 -> is("array") || (bracket == end && (token == Token.WORD || token == Token.CLOSE));
            case MYSQL, ORACLE, OTHER -> false;
        };
    }

    private Token word() {
        while (isWordPart(at(end))) {
            end++;
        }
        return Token.WORD;
    }

    private int skipBlanks(int from) {
        int i = from;
        for (int before = -1; before < i && i < sql.length(); ) {
            before = i;
            if (isBlank(at(i))) {
                i++;
            } else if ("-#/*".indexOf(at(i)) >= 0) {
                i = syntax.nestsComments() && sql.startsWith("/*", i)
                        ? endOfNestedComment(i)
                        : endOf(syntax.comment, i);
            }
        }
        return i;
    }

    private int endOfNestedComment(int from) {
        int i = from;
        int depth = 0;
        do {
            int step = sql.startsWith("/*", i) ? 1 : sql.startsWith("*/", i) ? -1 : 0;
            depth += step;
            i += step == 0 ? 1 : 2;
        } while (depth > 0 && i < sql.length());
        return i;
    }

    /** Where a match that begins at {@code from} ends; {@code from} itself if there is none. */
    private int endOf(Pattern pattern, int from) {
        Matcher match = pattern.matcher(sql).region(from, sql.length());
        return match.lookingAt() ? match.end() : from;
    }

    private char at(int i) {
        return i < sql.length() ? sql.charAt(i) : '\0';
    }

    private static boolean isBlank(char c) {
        return c <= ' ' || (c > 127 && Character.isSpaceChar(c));
    }

    private static boolean isWordPart(char c) {
        return c > 127 ? !isBlank(c) : Character.isLetterOrDigit(c) || c == '_' || c == '$';
    }
}
