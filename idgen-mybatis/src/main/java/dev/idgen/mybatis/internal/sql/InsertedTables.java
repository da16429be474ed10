package dev.idgen.mybatis.internal.sql;

import dev.idgen.internal.schema.SqlName;
import dev.idgen.mybatis.internal.sql.SqlLexer.Token;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;

/**
 * Tells which tables a text may insert into before the kind of database is known, so that a statement on other tables
 * needs no connection. It reads what follows each verb in every {@link Syntax}, and so finds too many tables rather than
 * too few: also those in strings and comments.
 */
public final class InsertedTables {
    /** No verb is further from its table's name. Without a limit, each of many open quotes could be read to the end. */
    private static final int LONGEST_HEAD = 4096;

    private InsertedTables() {}

    public static Set<SqlName> in(String text) {
        Set<SqlName> tables = new HashSet<>();
        mayInclude(text, table -> {
            tables.add(table);
            return false;
        });
        return tables;
    }

    /** Whether the text, which may be only a piece of a statement, may insert into a table that is {@code wanted}. */
    public static boolean mayInclude(String text, Predicate<SqlName> wanted) {
        Matcher verb = InsertParser.ANY_VERB.matcher(text);
        while (verb.find()) {
            for (Syntax syntax : Syntax.values()) {
                SqlLexer lexer = new SqlLexer(text, syntax, verb.start(), 0);
                if (lexer.isAny(InsertParser.VERBS)) {
                    SqlName table = InsertParser.tableAfterVerb(lexer);
                    boolean isCutOff = table == null && lexer.token() == Token.END;
                    if (isCutOff
                            || lexer.end() - verb.start() > LONGEST_HEAD
                            || (table != null && wanted.test(table))) {
                        return true;
                    }
                }
            }
        }
        return false;
    }
}
