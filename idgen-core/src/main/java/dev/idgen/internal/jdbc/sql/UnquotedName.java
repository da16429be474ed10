package dev.idgen.internal.jdbc.sql;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A name from SQL, for look-ups in the catalog that would rather find too much than too little. */
public record UnquotedName(@Nullable String qualifier, String name) {
    public static UnquotedName of(String written) {
        List<String> parts = List.of(written.replaceAll("[\"`\\[\\]]", "").split("\\.", -1));
        return new UnquotedName(parts.size() < 2 ? null : parts.get(parts.size() - 2), parts.get(parts.size() - 1));
    }

    /** The ways in which a database may have stored the name. */
    public Set<String> spellings() {
        return Set.copyOf(List.of(name, name.toLowerCase(Locale.ROOT), name.toUpperCase(Locale.ROOT)));
    }
}
