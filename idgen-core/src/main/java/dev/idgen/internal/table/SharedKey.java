package dev.idgen.internal.table;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The other tables on a table's key. All of a key's tables in one database share {@code lastRead}, so that each of a
 * thousand shards does not read the other 999.
 */
record SharedKey(KeyTables tables, AtomicReference<@Nullable Reading> lastRead) {
    /** @param prefix a business number's, or empty for plain ids */
    record Reading(String prefix, long highest) {}

    /** The highest number in all the tables, or null if they have not been read for that prefix. */
    @Nullable
    Long highest(String prefix) {
        Reading reading = lastRead.get();
        return reading != null && reading.prefix.equals(prefix) ? reading.highest : null;
    }

    void record(String prefix, long highest) {
        lastRead.set(new Reading(prefix, highest));
    }

    List<ExistingRows> readOthers(Connection connection, KeyColumn own) throws SQLException {
        return ExistingRows.readAll(
                connection,
                tables.find(connection).stream()
                        .filter(column -> !column.equals(own))
                        .distinct()
                        .toList());
    }
}
