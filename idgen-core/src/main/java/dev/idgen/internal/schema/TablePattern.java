package dev.idgen.internal.schema;

import dev.idgen.internal.config.Keys;
import java.util.Optional;
import java.util.regex.Pattern;

/** A table's name as a setting gives it, in which {@code *} stands for any text and {@code ?} for one character. */
public final class TablePattern {
    private static final Pattern NAME = Pattern.compile("(?:[\\p{L}\\p{N}_$*?.-]++|\"[^\"]++\"|`[^`]++`|\\[[^]]++])++");
    private static final Pattern LAST_PART = Pattern.compile("\\.(?:\"[^\"]+\"|`[^`]+`|\\[[^]]+]|[^.\"`\\]]+)$");

    private final String written;
    private final Pattern pattern;

    private TablePattern(String written, Pattern pattern) {
        this.written = written;
        this.pattern = pattern;
    }

    /**
     * Reads a name or pattern, which may have quotes and a schema. Neither plays a part in matching.
     *
     * @throws IllegalArgumentException if it is neither
     */
    public static TablePattern of(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(Keys.quote(name) + " is not a table's name.");
        }
        return new TablePattern(name, Keys.withWildcards(Keys.ofTable(name)));
    }

    static TablePattern exactly(String name) {
        return new TablePattern(name, Pattern.compile(Keys.ofTable(name), Pattern.LITERAL));
    }

    /** Takes a table's name as {@link SqlName#folded} gives it. */
    public boolean matches(String table) {
        return pattern.matcher(table).matches();
    }

    /** Without schema or quotes, in lower case. */
    public String folded() {
        return Keys.ofTable(written);
    }

    /** In lower case, if it names one. */
    public Optional<String> schema() {
        String qualifier = LAST_PART.matcher(written).replaceFirst("");
        return qualifier.equals(written) || qualifier.isBlank()
                ? Optional.empty()
                : Optional.of(Keys.ofTable(qualifier));
    }

    @Override
    public String toString() {
        return written;
    }
}
