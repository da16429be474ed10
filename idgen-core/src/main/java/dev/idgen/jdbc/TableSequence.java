package dev.idgen.jdbc;

import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.IdType;
import dev.idgen.internal.table.KeyColumn;
import dev.idgen.internal.table.KeyTables;
import dev.idgen.internal.table.TableBindings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A table's ids for plain JDBC, JdbcTemplate or jOOQ: above the table's rows, and within its column. Safe for any number
 * of threads: get it once at start-up and keep it.
 *
 * <pre>{@code
 * TableSequence orderIds = TableSequence.of(allocator, dataSource, "orders", "id");
 * jdbc.update("insert into orders (id, item) values (?, ?)", orderIds.next(), item);
 * }</pre>
 */
public final class TableSequence {
    private static final String NAME = "(?:[\\p{L}\\p{N}_$#]++|\"[^\"\\\\]++\"|`[^`]++`|\\[[\\p{L}\\p{N}_$# ]++])";
    private static final Pattern COLUMN = Pattern.compile(NAME);
    private static final Pattern TABLE = Pattern.compile(NAME + "(?:\\." + NAME + "){0,2}");

    private final IdSource source;
    private final DataSource dataSource;

    private TableSequence(IdSource source, DataSource dataSource) {
        this.source = source;
        this.dataSource = dataSource;
    }

    /**
     * Reads the table, on a connection that it borrows for a moment. The key is the table's name without schema or
     * quotes, as in the Hibernate and MyBatis adapters.
     *
     * @param table as you write it in SQL, with a schema and quotes if it needs them
     * @param column the id's column, likewise
     * @throws IdGenException if the table cannot be read
     */
    public static TableSequence of(IdAllocator allocator, DataSource dataSource, String table, String column) {
        return of(allocator, dataSource, table, column, Keys.ofTable(table));
    }

    /** For a table whose key has another name. If tables share a key, get all their sequences before the first id. */
    public static TableSequence of(
            IdAllocator allocator, DataSource dataSource, String table, String column, String key) {
        KeyColumn target = new KeyColumn(name(table, TABLE, "table"), name(column, COLUMN, "column"));
        IdSource source = new TableBindings(() -> allocator).ids("", target, Keys.check(key), KeyTables.NONE);
        try (LazyConnection connection = new LazyConnection(dataSource)) {
            source.maxValue(connection);
        }
        return new TableSequence(source, dataSource);
    }

    private static String name(String text, Pattern form, String kind) {
        if (!form.matcher(text.strip()).matches()) {
            throw new IllegalArgumentException(
                    Keys.quote(text) + " is not the name of a " + kind + ". Quote it as you would in SQL.");
        }
        return text.strip();
    }

    /** The counter's name. */
    public String key() {
        return source.key();
    }

    /**
     * The next id. Fails as {@link dev.idgen.IdSequence#next()} does.
     *
     * @throws dev.idgen.IdExhaustedException if the id does not fit the column
     */
    public long next() {
        try (LazyConnection connection = new LazyConnection(dataSource)) {
            return (Long) source.next(IdType.LONG, connection);
        }
    }

    /** The next {@code count} ids, ascending but not always consecutive. */
    public long[] next(int count) {
        try (LazyConnection connection = new LazyConnection(dataSource)) {
            return Arrays.stream(source.next(count, IdType.LONG, connection))
                    .mapToLong(Long.class::cast)
                    .toArray();
        }
    }

    /**
     * Tells idgen of an INSERT that failed with one of these ids. If the id was already taken, as after an import, the
     * next draw borrows a connection, reads the table again and moves every node past its rows.
     *
     * @param failure any error; it may be wrapped by a framework
     * @return whether the error shows that the id was taken, so that trying again with a new one should succeed
     */
    public boolean insertFailed(Throwable failure) {
        return source.insertFailed(failure, true);
    }

    /** Borrows a connection only if the table must be read. */
    private static final class LazyConnection implements Supplier<Connection>, AutoCloseable {
        private final DataSource dataSource;
        private @Nullable Connection borrowed;

        LazyConnection(DataSource dataSource) {
            this.dataSource = dataSource;
        }

        @Override
        public Connection get() {
            try {
                if (borrowed == null) {
                    borrowed = dataSource.getConnection();
                }
                return borrowed;
            } catch (SQLException e) {
                throw new IdGenException(
                        "Cannot get a connection to read the table's highest id: " + e.getMessage(), e);
            }
        }

        /** No rollback: a transaction-aware DataSource lends the caller's own connection. */
        @Override
        public void close() {
            try {
                if (borrowed != null) {
                    borrowed.close();
                }
            } catch (SQLException e) {
                throw new IdGenException("Cannot give back the connection that read the table: " + e.getMessage(), e);
            }
        }
    }
}
