package dev.idgen.spring.internal.table;

import dev.idgen.IdFormat;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.table.KeyTables;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.schema.Catalogue;
import dev.idgen.spring.internal.config.SetupException;
import dev.idgen.spring.internal.config.StarterSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;

/**
 * The tables that MyBatis and Spring Data JDBC take over although the database could generate their keys: those that
 * {@code idgen.mybatis.*} lists, and those of the entities.
 */
public final class ListedTables implements Writer {

    private final MyBatisSettings configured;
    private final ObjectProvider<MappedTables> mapped;
    private final Set<DataSource> databases = new CopyOnWriteArraySet<>();
    private final List<Predicate<String>> readers = new CopyOnWriteArrayList<>();

    public ListedTables(StarterSettings settings, ObjectProvider<MappedTables> mapped) {
        this.configured = SetupException.checking(() -> MyBatisSettings.parse(settings.under(StarterSettings.MYBATIS)));
        this.mapped = mapped;
    }

    /** Names a database in which listed tables may be. */
    public void addDatabase(DataSource database) {
        databases.add(database);
    }

    /** Names a writer of listed tables, by its answer to whether it has read those of a key. */
    public void addReader(Predicate<String> hasRead) {
        readers.add(hasRead);
    }

    @Override
    public List<Tables> unreadTables(String key) {
        if (!(configured.mayShareCounters() || drawsFrom(key.toLowerCase(Locale.ROOT), key))
                || readers.stream().anyMatch(hasRead -> hasRead.test(key))) {
            return List.of();
        }
        KeyTables columns = connection -> new Catalogue(connection).keyColumns(table -> drawsFrom(table, key));
        return databases.stream().map(database -> new Tables(database, columns)).toList();
    }

    /** A table that is not listed counts too, if {@code table-keys} gives it the key of another. */
    private boolean drawsFrom(String table, String key) {
        return configured.keyOf(table).equalsIgnoreCase(key)
                && (configured.lists(table) || !table.equalsIgnoreCase(key))
                && !configured.excludes(table)
                && configured.formatOf(table) == null;
    }

    /** The settings, with the entities' tables added. Creates the JPA factories. */
    public MyBatisSettings withEntities() {
        return configured.adding(entityKeys()).addingFormats(entityFormats());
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
