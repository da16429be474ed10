package dev.idgen.mybatis.internal.sql;

import dev.idgen.mybatis.internal.sql.Insert.ValueKind;
import dev.idgen.mybatis.internal.sql.SqlLexer.Token;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells what a value is from its tokens. They are reduced to an outline in which each is followed by a space: any name
 * reads {@code name}, any number or string {@code 0} or {@code 1}, and closing parentheses are left out.
 */
final class ValueShape {

    private static final Set<String> KEYWORDS = Set.of("null", "default", "cast", "nullif", "as", "nextval");

    /** Each group is named after its kind of value. */
    private static final Pattern OUTLINES = Pattern.compile("[( ]*+(?:"
            + "(?<PARAMETER>(\\? |cast [( ]+\\? |nullif [( ]+\\? , 0 )((::|as) [a-z01( ]*|name )?)"
            + "|(?<DEFAULT>default )|(?<NULL>null |)|(?<ZERO>0 )|(?<LITERAL>1 )"
            + "|(?<COLUMN>(?:name \\. )*+(name|\\*) )|(?<EXPRESSION>.+))");

    private static final List<ValueKind> OUTLINED = Stream.of(ValueKind.values())
            .filter(kind -> kind != ValueKind.OMITTED)
            .toList();

    private final StringBuilder outline = new StringBuilder();

    void add(SqlLexer lexer) {
        if (lexer.token() != Token.CLOSE) {
            outline.append(outlineOf(lexer)).append(' ');
        }
    }

    private static String outlineOf(SqlLexer lexer) {
        String text = lexer.text().toLowerCase(Locale.ROOT);
        boolean number = text.chars().allMatch(c -> c >= '0' && c <= '9');
        if (number || lexer.token() == Token.STRING) {
            return text.equals("0") || text.equals("'0'") || text.equals("''") ? "0" : "1";
        }
        boolean name = lexer.token() == Token.WORD || lexer.token() == Token.QUOTED_NAME;
        return name && !KEYWORDS.contains(text) ? "name" : text;
    }

    ValueKind kind() {
        // Nearly every value of a long list is one of these, and matching costs more than all else about a row.
        return switch (outline.toString()) {
            case "? " -> ValueKind.PARAMETER;
            case "1 " -> ValueKind.LITERAL;
            default -> matchedKind();
        };
    }

    private ValueKind matchedKind() {
        Matcher match = OUTLINES.matcher(outline);
        Predicate<ValueKind> matched = kind -> match.group(kind.name()) != null;
        return match.matches() ? OUTLINED.stream().filter(matched).findFirst().orElseThrow() : ValueKind.EXPRESSION;
    }
}
