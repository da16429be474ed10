package dev.idgen.shardingsphere;

import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.IdSequence;
import dev.idgen.internal.access.SequenceInternals;
import dev.idgen.internal.config.CounterLocation;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.config.Settings;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One key generator's allocator, and the check that a table's ids do not start among its rows. */
final class LogicalTableIds implements AutoCloseable {

    private static final String KEY = "key";

    private final Settings settings;
    private final IdAllocator allocator;
    private final @Nullable String sharedKey;
    private final Map<String, IdSequence> sequencesByTable = new ConcurrentHashMap<>();

    LogicalTableIds(Properties props) {
        for (String name : props.stringPropertyNames()) {
            if (!name.equals(KEY) && !name.startsWith("idgen.")) {
                throw new IllegalArgumentException("Unknown property " + Keys.quote(name)
                        + " of the key generator IDGEN. It takes " + KEY + ", and settings such as "
                        + CounterLocation.URL + ".");
            }
        }
        sharedKey = props.containsKey(KEY) ? Keys.check(props.getProperty(KEY)) : null;
        settings = Settings.parse(props, List.of(), CounterLocation.SETTINGS::contains);
        CounterLocation location = CounterLocation.from(props, "put the whole login in that URL");
        allocator = settings.allocator(settings.store(location.resolve(() -> {
            throw location.unknown("the props of the key generator IDGEN name no database");
        })));
    }

    long[] next(String table, int count) {
        IdSequence sequence = sequencesByTable.get(table);
        if (sequence == null) {
            sequence = allocator.sequence(sharedKey == null ? Keys.ofTable(table) : sharedKey);
            // The generator cannot see the column, which is a BIGINT unless the key's max-value says otherwise.
            sequence.limitTo(Long.MAX_VALUE);
            requireStart(sequence, table);
            sequencesByTable.put(table, sequence);
        }
        return sequence.next(count);
    }

    /** A start value of 0 counts too: with it the user says that the table is empty. */
    private void requireStart(IdSequence sequence, String table) {
        String setting = "idgen.keys." + Keys.normalize(sequence.key()) + ".start-above";
        if (!settings.allocatorNames().contains(setting)
                && !SequenceInternals.of(sequence).hasStart()) {
            throw new IdGenException("The key generator IDGEN cannot see the rows of " + table + ", and the key "
                    + Keys.quote(sequence.key()) + " has no counter yet, so its ids could repeat theirs. Set " + setting
                    + " in the generator's props to the highest id in any shard, or to 0 if all are empty.");
        }
    }

    @Override
    public void close() {
        allocator.close();
    }
}
