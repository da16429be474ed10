package dev.idgen.mybatis.internal.sql;

import dev.idgen.internal.schema.SqlName;
import dev.idgen.mybatis.internal.sql.SqlLexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The functions that give the key which the connection has generated last. After a row whose id came from idgen, they
 * answer for some earlier row, with no error. Those that name a sequence, such as {@code currval}, fail instead.
 *
 * @param uses where a SQL text asks for the last key
 * @param set whether it gives the last key a value, with MySQL's {@code last_insert_id(value)}
 */
public record LastKey(List<Integer> uses, boolean set) {
    public static final LastKey NONE = new LastKey(List.of(), false);

    private static final Pattern NAMES = Pattern.compile("(?i)last_insert_|lastval|identity");

    /** Nearly every text fails this test, which takes no lexer and holds for a piece of a statement too. */
    public static boolean mayBeIn(String text) {
        return NAMES.matcher(text).find();
    }

    public static LastKey in(String sql, Syntax syntax) {
        if (!mayBeIn(sql)) {
            return NONE;
        }
        List<Integer> uses = new ArrayList<>();
        boolean set = false;
        SqlLexer lexer = new SqlLexer(sql, syntax);
        while (lexer.token() != Token.END) {
            int start = lexer.start();
            boolean variable = lexer.is("identity") && sql.startsWith("@@", start - 2);
            boolean settable = lexer.is("last_insert_id");
            boolean function = settable || lexer.isAny(List.of("lastval", "scope_identity", "last_insert_rowid"));
            lexer.advance();
            boolean called = function && lexer.skip(Token.OPEN);
            if (variable || (called && lexer.token() == Token.CLOSE)) {
                uses.add(start);
            } else {
                set |= called && settable;
            }
        }
        return new LastKey(List.copyOf(uses), set);
    }

    /** Whether it is asked for when the latest insert was into {@code table}, or for null, before the first. */
    public boolean isUsedAfter(@Nullable SqlName table, ParsedSql parsed) {
        return !uses.isEmpty()
                && uses.stream().anyMatch(position -> Objects.equals(table, parsed.lastTableBefore(position)));
    }
}
