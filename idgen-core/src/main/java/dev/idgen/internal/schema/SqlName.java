package dev.idgen.internal.schema;

import static java.util.stream.Collectors.joining;

import dev.idgen.IdGenException;
import dev.idgen.internal.config.Keys;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name of a table or column as a statement spells it, such as {@code shop."Orders"}. */
public record SqlName(List<Part> parts) {
    /** One identifier, and the dot after it if another follows. */
    private static final Pattern PART = Pattern.compile(
            "\\s*+((?:\"[^\"]*+\")++|(?:`[^`]*+`)++|\\[(?:[^]]++|]])*+]|[\\w$\\P{ASCII}]++)\\s*+(\\.)?");

    /** One identifier, with its quotes if it has any. */
    public record Part(String written) {
        public boolean quoted() {
            return "\"`[".indexOf(written.charAt(0)) >= 0;
        }

        public String unquoted() {
            if (!quoted() || written.length() < 2) {
                return written;
            }
            String closer = written.substring(written.length() - 1);
            return written.substring(1, written.length() - 1).replace(closer + closer, closer);
        }
    }

    /** Reads the name at the start of the text. */
    public static SqlName parse(String text) {
        List<Part> parts = new ArrayList<>(2);
        Matcher part = PART.matcher(text);
        while (part.lookingAt()) {
            parts.add(new Part(part.group(1)));
            if (part.group(2) == null) {
                return new SqlName(parts);
            }
            part.region(part.end(), text.length());
        }
        throw new IdGenException(Keys.quote(text) + " is not a table's name.");
    }

    /** An identifier from the catalog, as it must stand in that database's SQL. */
    public static String quote(String identifier, DatabaseMetaData database) throws SQLException {
        String mark = database.getIdentifierQuoteString().strip();
        return mark.isEmpty() ? identifier : mark + identifier.replace(mark, mark + mark) + mark;
    }

    /** The same name in another schema, or in none. */
    public SqlName in(@Nullable Part schema) {
        return new SqlName(schema == null ? List.of(last()) : List.of(schema, last()));
    }

    public Part last() {
        return parts.get(parts.size() - 1);
    }

    public @Nullable Part qualifier() {
        return parts.size() < 2 ? null : parts.get(parts.size() - 2);
    }

    /** Unquoted, without schema and in lower case, as keys are. */
    public String folded() {
        return last().unquoted().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return parts.stream().map(Part::written).collect(joining("."));
    }
}
