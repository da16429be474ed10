package dev.idgen.mybatis.internal.sql;

import java.util.Locale;
import java.util.regex.Pattern;

/** The families of databases that disagree about strings, comments and brackets. */
public enum Syntax {
    // MySQL runs what /*! ... */ holds, so only the marks and the version number are passed over.
    MYSQL(escaped("'") + escaped("\""), "(?:#|--(?![^\\x00- ]))[^\\n]*+|/\\*M?!\\d*+|\\*/(?!\\*)|"),
    POSTGRESQL("[eE]" + escaped("'") + dollarQuoted(), "--[^\\r\\n]*+|"),
    H2(dollarQuoted(), "(?:--|//)[^\\r\\n]*+|"),
    // Oracle's q'(text)' ends with the bracket that matches, or else with the same character.
    ORACLE(
            "(?i:n?q)'(?:\\(.*?(?:\\)'|\\z)|\\[.*?(?:]'|\\z)|\\{.*?(?:}'|\\z)|<.*?(?:>'|\\z)|(.).*?(?:\\1'|\\z))|",
            "--[^\\r\\n]*+|"),
    OTHER("", "--[^\\r\\n]*+|");

    // A string or quoted name, and a comment. Both accept what is left open.
    // Their loops are possessive, or over single characters, so they need no stack.
    final Pattern quoted;

    final Pattern comment;

    /** Each argument has the database's own alternatives, which come before the standard ones. */
    Syntax(String quoted, String comment) {
        String standard = "(?:'[^']*+'?)++|(?:\"[^\"]*+\"?)++|(?:`[^`]*+`?)++|\\[(?:[^]]++|]])*+]?";
        this.quoted = Pattern.compile(quoted + standard, Pattern.DOTALL);
        this.comment = Pattern.compile(comment + "/\\*.*?(?:\\*/|\\z)", Pattern.DOTALL);
    }

    /** Text between two quotes, in which a backslash escapes. */
    private static String escaped(String quote) {
        return "(?:Q(?:[^Q\\\\]++|\\\\.?)*+Q?)++|".replace("Q", quote);
    }

    private static String dollarQuoted() {
        return "(\\$(?!\\d)[\\w\\P{ASCII}]*+\\$).*?(?:\\1|\\z)|";
    }

    public static Syntax of(String productName) {
        return switch (productName.toLowerCase(Locale.ROOT)) {
            case "mysql", "mariadb" -> MYSQL;
            case "postgresql" -> POSTGRESQL;
            case "h2" -> H2;
            case "oracle" -> ORACLE;
            default -> OTHER;
        };
    }

    /** How many parameter markers a statement may safely have. Of the others, SQL Server allows the fewest: 2,100. */
    public int mostMarkers() {
        return this == OTHER ? 2_000 : Short.MAX_VALUE;
    }

    boolean nestsComments() {
        return this == POSTGRESQL || this == H2;
    }
}
