package dev.idgen.spring.internal.table;

import dev.idgen.internal.config.DataSources;
import dev.idgen.internal.table.KeyTables;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A JPA factory's tables, for code that must load without Hibernate. {@link StartValues} asks it on idgen's thread, so
 * it uses no beans.
 */
public interface Writer {

    /**
     * Some tables in one database.
     *
     * @param database null if the writer has no DataSource, as with a database for each tenant
     */
    record DatabaseTables(@Nullable DataSource database, KeyTables columns) {
        /** A router picks its database by the caller's thread, so only a writer can read through it. */
        boolean isOutOfReach() {
            return database == null || DataSources.isRouter(database);
        }
    }

    /** The tables that draw from the key, unless the writer has read them itself. */
    List<DatabaseTables> unreadTables(String key);

    /** The start value that the writer's mappings give the key, or 0. */
    long startAbove(String key);

    /** Whether any of its tables draws from the key. */
    boolean uses(String key);

    /** The key of its table of that name, in any letter case. */
    Optional<String> keyOfTable(String name);
}
