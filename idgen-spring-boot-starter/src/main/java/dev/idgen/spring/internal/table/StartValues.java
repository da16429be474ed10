package dev.idgen.spring.internal.table;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.StoreSetupException.Kind;
import dev.idgen.internal.access.SequenceInternals;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.DataSources;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.config.Settings;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.internal.table.KeyColumn;
import dev.idgen.internal.table.TableBindings;
import dev.idgen.spring.internal.table.Writer.DatabaseTables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Starts each of the allocator's keys above the rows of all its tables, whoever draws from it first.
 *
 * <p>Hibernate, MyBatis and Spring Data JDBC each read their own tables, on the caller's connection. Code that injects
 * the allocator names no table and lends no connection, so the tables are read here, before the key's first
 * reservation. That happens beside the application's pool, all of which the waiting callers may hold. A table that its
 * writer has read already is left out, since the waiting caller may hold a lock on it.
 */
public final class StartValues {
    private static final String OUT_OF_REACH =
            "only an entity, a mapper or a TableSequence can tell which database holds them";

    private final Settings settings;
    private final NamedTables named;
    private final Databases databases;
    private final List<Writer> writers = new CopyOnWriteArrayList<>();
    private volatile @Nullable Started started;

    private record Started(IdAllocator allocator, SegmentStore store) {}

    public StartValues(Settings settings, NamedTables named, Databases databases) {
        this.settings = settings;
        this.named = named;
        this.databases = databases;
    }

    /** The allocator that the settings describe, with these start values. */
    public IdAllocator allocator(SegmentStore store) {
        IdAllocator allocator = settings.allocatorBuilder(store)
                .startAbove(key -> highest(key, writers, databases.unread(key)))
                .build();
        started = new Started(allocator, store);
        return allocator;
    }

    /** Also moves the keys from which beans have drawn before the writer was created. */
    public void add(Writer writer) {
        writers.add(writer);
        Started running = started;
        if (running != null) {
            running.allocator.sequences().forEach((key, sequence) -> {
                if (sequence.stats().issued() > 0) {
                    sequence.startAbove(highest(key, List.of(writer), List.of()));
                }
            });
        }
    }

    private long highest(String key, List<Writer> asked, List<DataSource> searchable) {
        Started running = Objects.requireNonNull(started);
        refuseSecondCounter(key);
        long start = asked.stream().mapToLong(writer -> writer.startAbove(key)).reduce(0, Math::max);
        List<DatabaseTables> unread = new ArrayList<>();
        asked.forEach(writer -> unread.addAll(writer.unreadTables(key)));
        TableSearch search = new TableSearch(
                named,
                key,
                asked.stream().anyMatch(writer -> writer.uses(key)),
                () -> start > 0
                        || SequenceInternals.of(running.allocator.sequence(key)).hasStart());
        boolean maySearch = !searchable.isEmpty() && (search.isConfigured() || search.mayHaveUnlistedTable());
        if (unread.isEmpty() && !maySearch) {
            return start;
        }
        Map<String, Counter> stored = StoredCounters.read(running.store, Set.of(key, Ceiling.nameFor(key)));
        boolean newCounter = start == 0 && settings.startAboveOf(key) == 0 && !stored.containsKey(key);
        long ceiling = Ceiling.parse(stored.get(Ceiling.nameFor(key))).upTo();
        boolean dependsOnRows = newCounter
                && !SequenceInternals.of(running.allocator.sequence(key)).hasStartOrColumn();
        if (dependsOnRows && unread.stream().anyMatch(DatabaseTables::isOutOfReach)) {
            throw unknownRows(key, OUT_OF_REACH);
        }
        // Most keys that no setting names have no table, so their later starts need not reach the database.
        if (maySearch && (search.isConfigured() || newCounter)) {
            searchable.forEach(database -> unread.add(new DatabaseTables(database, search::find)));
        }
        Consumer<KeyColumn> ifText = column -> {
            if (dependsOnRows) {
                throw unknownRows(key, "the numbers in the text column " + column + " cannot be compared");
            }
        };
        long highest = unread.stream()
                .filter(tables -> !tables.isOutOfReach())
                .mapToLong(tables -> read(key, tables, newCounter, ceiling, ifText))
                .reduce(start, Math::max);
        if (maySearch && newCounter) {
            if (dependsOnRows
                    && search.missesNamedTable()
                    && searchable.stream().anyMatch(DataSources::isRouter)) {
                throw unknownRows(key, OUT_OF_REACH);
            }
            search.warnIfNotFound();
        }
        return highest;
    }

    private static StoreSetupException unknownRows(String key, String reason) {
        return new StoreSetupException(
                Kind.UNUSABLE_KEY,
                "The key " + Keys.quote(key) + " has no counter yet and must start above its table's rows, but "
                        + reason + ".",
                "Set idgen.keys." + key + ".start-above to the highest id in use, or to 1 if there is none.",
                null);
    }

    /** A TableSequence takes its table's name for the key, unless it is told that the entity has another. */
    private void refuseSecondCounter(String key) {
        if (writers.stream().noneMatch(writer -> writer.uses(key))
                && !named.sharedKeys().contains(key)) {
            for (Writer writer : writers) {
                writer.keyOfTable(key).ifPresent(mapped -> {
                    throw TableSearch.secondCounter("An entity", key, mapped);
                });
            }
        }
    }

    private long read(String key, DatabaseTables tables, boolean newCounter, long ceiling, Consumer<KeyColumn> ifText) {
        try {
            return Databases.readBesidePool(
                    Objects.requireNonNull(tables.database()),
                    settings.get(CoreSettings.FIRST_TIMEOUT),
                    (connection, borrowed) -> TableBindings.highestId(
                            connection, key, tables.columns().find(connection), newCounter, ceiling, ifText));
        } catch (SQLException e) {
            throw new IdGenException(
                    "Cannot read the tables above whose rows the key " + Keys.quote(key) + " must start.", e);
        }
    }
}
