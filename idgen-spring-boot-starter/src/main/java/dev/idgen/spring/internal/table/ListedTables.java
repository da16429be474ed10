package dev.idgen.spring.internal.table;

import dev.idgen.IdFormat;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.spring.internal.config.SetupException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;

/**
 * The tables that MyBatis and Spring Data JDBC take over although the database could generate their keys: those that
 * {@code idgen.mybatis.*} lists, and those of the JPA entities.
 */
public final class ListedTables {

    private final TableRules configured;
    private final ObjectProvider<MappedTables> mapped;

    public ListedTables(NamedTables named, ObjectProvider<MappedTables> mapped) {
        this.configured = named.rules();
        this.mapped = mapped;
    }

    /** The settings, with the entities' tables added. Creates the JPA factories. */
    public TableRules withEntities() {
        return configured.withEntityKeys(entityKeys()).withEntityFormats(entityFormats());
    }

    public Map<String, String> entityKeys() {
        return byTable(MappedTables::keysOfTables);
    }

    public Map<String, IdFormat> entityFormats() {
        return byTable(MappedTables::formatsOfTables);
    }

    private <T> Map<String, T> byTable(Function<MappedTables, Stream<Map.Entry<String, T>>> sources) {
        Map<String, T> found = new HashMap<>();
        mapped.stream().flatMap(sources).forEach(entry -> {
            String table = entry.getKey().toLowerCase(Locale.ROOT);
            T other = configured.excludes(table) ? null : found.putIfAbsent(table, entry.getValue());
            if (other != null
                    && !other.toString().equalsIgnoreCase(entry.getValue().toString())) {
                throw new SetupException(
                        "Hibernate fills tables named " + table + " from both " + Keys.quote(other.toString()) + " and "
                                + Keys.quote(entry.getValue().toString())
                                + ", so MyBatis and Spring Data JDBC cannot know which to use.",
                        "Give them the same key or format. If only Hibernate writes them, list " + table
                                + " in idgen.mybatis.exclude-tables.");
            }
        });
        return found;
    }
}
