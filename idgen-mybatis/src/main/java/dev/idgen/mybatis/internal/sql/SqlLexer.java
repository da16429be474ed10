package dev.idgen.mybatis.internal.sql;

/**
 * A cursor over the tokens of a SQL text, which skips white space and comments. It never steps back, so its time is
 * linear in the text's length, and it accepts any text: what is left open ends where the text does.
 */
final class SqlLexer {
    enum Token {
        WORD,
        NUMBER,
        QUOTED_NAME,
        STRING,
        PARAMETER,
        OPEN,
        CLOSE,
        COMMA,
        DOT,
        SEMICOLON,
        SYMBOL,
        END
    }

    private final String sql;
    private final Dialect dialect;
    private Token token = Token.SEMICOLON;
    private int start;
    private int end;
    private int previousEnd;
    private int parameters;
    private boolean inExecutableComment;

    SqlLexer(String sql, Dialect dialect) {
        this.sql = sql;
        this.dialect = dialect;
        advance();
    }

    Token token() {
        return token;
    }

    int start() {
        return start;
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

    /** Whether the text before {@code position} ends in {@code *}. */
    boolean endsWithStar(int position) {
        return sql.startsWith("*", position - 1);
    }

    boolean skip(String word) {
        boolean found = is(word);
        if (found) {
            advance();
        }
        return found;
    }

    boolean skip(Token expected) {
        boolean found = token == expected;
        if (found) {
            advance();
        }
        return found;
    }

    void advance() {
        if (token == Token.PARAMETER) {
            parameters++;
        }
        previousEnd = end;
        int next = skipBlanks(end);
        boolean subscript = at(next) == '[' && opensSubscript(next);
        start = next;
        end = Math.min(start + 1, sql.length());
        token = start == sql.length() ? Token.END : scan(sql.charAt(start), subscript);
    }

    private Token scan(char first, boolean subscript) {
        return switch (first) {
            case '(' -> Token.OPEN;
            case ')', ']' -> Token.CLOSE;
            case ',' -> Token.COMMA;
            case '.' -> Token.DOT;
            case ';' -> Token.SEMICOLON;
            case '?' -> dialect == Dialect.POSTGRESQL && at(end) == '?' ? upTo(end + 1, Token.SYMBOL) : Token.PARAMETER;
            case ':' -> upTo(at(end) == ':' ? end + 1 : end, Token.SYMBOL);
            case '\'' -> upTo(closingQuote(end, '\'', dialect == Dialect.MYSQL), Token.STRING);
            case '"' -> upTo(closingQuote(end, '"', dialect == Dialect.MYSQL), Token.QUOTED_NAME);
            case '`' -> upTo(closingQuote(end, '`', false), Token.QUOTED_NAME);
            case '[' -> subscript ? Token.OPEN : upTo(closingQuote(end, ']', false), Token.QUOTED_NAME);
            case '$' -> dialect.hasDollarQuotes() ? dollarQuote() : word();
            default -> isWordPart(first) ? word() : Token.SYMBOL;
        };
    }

    /** H2 has both {@code ARRAY[1]} and, in one of its modes, {@code [name]}. Asked before the cursor moves. */
    private boolean opensSubscript(int bracket) {
        return switch (dialect) {
            case POSTGRESQL -> true;
            case H2 -> is("array") || (bracket == end && (token == Token.WORD || token == Token.CLOSE));
            case MYSQL, ORACLE, OTHER -> false;
        };
    }

    private Token word() {
        boolean digits = isDigit(at(start));
        for (; isWordPart(at(end)); end++) {
            digits &= isDigit(at(end));
        }
        if (at(end) == '\'' && dialect == Dialect.POSTGRESQL && is("e")) {
            return upTo(closingQuote(end + 1, '\'', true), Token.STRING);
        }
        if (at(end) == '\'' && dialect == Dialect.ORACLE && (is("q") || is("nq"))) {
            int pair = "([{<".indexOf(at(end + 1));
            char closer = pair < 0 ? at(end + 1) : ")]}>".charAt(pair);
            return upTo(after(closer + "'", end + 2), Token.STRING);
        }
        return digits ? Token.NUMBER : Token.WORD;
    }

    private Token dollarQuote() {
        while (isWordPart(at(end)) && at(end) != '$') {
            end++;
        }
        if (at(end) != '$' || isDigit(at(start + 1))) {
            return Token.WORD;
        }
        return upTo(after(sql.substring(start, end + 1), end + 1), Token.STRING);
    }

    private int closingQuote(int from, char quote, boolean backslashEscapes) {
        int i = from;
        while (i < sql.length()) {
            char c = sql.charAt(i++);
            if (c == quote && at(i) != quote) {
                return i;
            }
            if (c == quote || (c == '\\' && backslashEscapes)) {
                i++;
            }
        }
        return sql.length();
    }

    private int skipBlanks(int from) {
        int i = from;
        while (i < sql.length()) {
            char c = sql.charAt(i);
            if (isBlank(c)) {
                i++;
            } else if (opensLineComment(c, i)) {
                i = endOfLine(i);
            } else if (c == '/' && at(i + 1) == '*') {
                i = skipBlockComment(i + 2);
            } else if (inExecutableComment && c == '*' && at(i + 1) == '/') {
                inExecutableComment = false;
                i += 2;
            } else {
                break;
            }
        }
        return i;
    }

    private boolean opensLineComment(char c, int i) {
        return switch (c) {
            case '-' -> at(i + 1) == '-' && (dialect != Dialect.MYSQL || at(i + 2) <= ' ');
            case '#' -> dialect == Dialect.MYSQL;
            case '/' -> dialect == Dialect.H2 && at(i + 1) == '/';
            default -> false;
        };
    }

    private int endOfLine(int from) {
        int i = from;
        while (i < sql.length() && at(i) != '\n' && (at(i) != '\r' || dialect == Dialect.MYSQL)) {
            i++;
        }
        return i;
    }

    private int skipBlockComment(int from) {
        int i = from;
        if (dialect == Dialect.MYSQL && (at(i) == '!' || sql.startsWith("M!", i))) {
            // MySQL runs what such a comment holds, so only the marks and the version number are skipped.
            inExecutableComment = true;
            i = after("!", i);
            while (isDigit(at(i))) {
                i++;
            }
            return i;
        }
        for (int depth = 1; depth > 0 && i < sql.length(); i++) {
            if (sql.startsWith("*/", i)) {
                depth--;
                i++;
            } else if (dialect.nestsComments() && sql.startsWith("/*", i)) {
                depth++;
                i++;
            }
        }
        return i;
    }

    private int after(String closer, int from) {
        int found = sql.indexOf(closer, from);
        return found < 0 ? sql.length() : found + closer.length();
    }

    private Token upTo(int tokenEnd, Token kind) {
        end = tokenEnd;
        return kind;
    }

    private char at(int i) {
        return i < sql.length() ? sql.charAt(i) : '\0';
    }

    private static boolean isBlank(char c) {
        return c <= ' ' || (c > 127 && Character.isSpaceChar(c));
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isWordPart(char c) {
        return (c >= 'a' && c <= 'z')
                || (c >= 'A' && c <= 'Z')
                || isDigit(c)
                || c == '_'
                || c == '$'
                || (c > 127 && !isBlank(c));
    }
}
