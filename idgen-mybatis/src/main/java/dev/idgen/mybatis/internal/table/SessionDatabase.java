package dev.idgen.mybatis.internal.table;

import dev.idgen.IdGenException;
import dev.idgen.internal.jdbc.connection.ConnectionSource;
import dev.idgen.internal.jdbc.connection.ConnectionSource.Limits;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.schema.IdRequest;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.mybatis.internal.sql.Syntax;
import dev.idgen.mybatis.internal.table.Tables.Reference;
import dev.idgen.mybatis.internal.table.Tables.ServerSyntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A session's connection, and the tables that it reaches. It serves one call or one batch, since the application may then
 * point the connection elsewhere. The inserts of a batch run wherever it points at the flush.
 */
public final class SessionDatabase implements Supplier<Connection>, Reader {

    private static final int DUPLICATE_KEY = 1062;
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Limits LIMITS = new Limits(TIMEOUT, TIMEOUT, Duration.ofMinutes(1));

    private final Tables tables;
    private final Connection connection;
    private final ServerSyntax server;
    private @Nullable String schema;
    private @Nullable LookUp last;

    private record LookUp(SqlName name, IdRequest request, PhysicalTable table) {}

    public SessionDatabase(Connection connection, Tables tables) throws SQLException {
        this.tables = tables;
        this.connection = connection;
        this.server = tables.serverOf(connection);
    }

    @Override
    public Connection get() {
        return connection;
    }

    public Syntax syntax() {
        return server.syntax();
    }

    /** The table that a name reaches now. The connection is not used for one that idgen may not serve. */
    public PhysicalTable table(Configuration configuration, SqlName name, IdRequest request) {
        if (last == null || last.request != request || !last.name.equals(name)) {
            boolean concerned = tables.rules().mayServe(name.folded(), request);
            last = new LookUp(name, request, concerned ? find(configuration, name) : PhysicalTable.leftAlone());
        }
        return last.table;
    }

    private PhysicalTable find(Configuration configuration, SqlName name) {
        try {
            Reference reference = new Reference(configuration, server.url(), connection.getCatalog(), null, name);
            // These drivers know the schema without asking the server.
            if (syntax() == Syntax.MYSQL || syntax() == Syntax.H2 || tables.dependsOnSchema(reference, connection)) {
                schema = schema == null ? connection.getSchema() : schema;
                reference = new Reference(configuration, server.url(), reference.catalog(), schema, name);
            }
            return tables.find(reference, this);
        } catch (SQLException e) {
            String cause = "Cannot find out how the database generates the keys of " + name + ": " + e.getMessage();
            if (tables.rules().names(name.folded())) {
                throw new IdGenException(cause, e);
            }
            // Nobody has asked idgen to serve this table, so its inserts must not fail for idgen's sake.
            tables.warn(cause + ". idgen leaves the table alone.");
            return PhysicalTable.leftAlone();
        }
    }

    @Override
    public List<String> firstColumn(String query, Object... arguments) throws SQLException {
        return Reader.on(connection).firstColumn(query, arguments);
    }

    /** MySQL's warnings about the duplicates that the connection's last statement has ignored. */
    public List<String> duplicates() throws SQLException {
        return SqlRunner.on(connection, Duration.ZERO)
                .rows("show warnings", row -> row.getInt("Code") == DUPLICATE_KEY ? row.getString("Message") : "")
                .stream()
                .filter(message -> !message.isEmpty())
                .toList();
    }

    /**
     * For reads on MySQL that see rows which are not committed yet, or are newer than the session's snapshot. Its own
     * connection could do that only with a locking read, whose gap locks make concurrent writers deadlock. So they run on
     * a connection beside the pool, and on the session's only where there is none.
     */
    public Reader uncommitted(Configuration configuration) {
        ConnectionSource beside = tables.allocators.connections(configuration);
        return beside.borrows() ? this : (query, arguments) -> readOn(beside, query, arguments);
    }

    private List<String> readOn(ConnectionSource beside, String query, Object[] arguments) throws SQLException {
        ConnectionSource.Work<List<String>> read = (other, borrowed) -> {
            if (!borrowed) {
                other.setCatalog(connection.getCatalog());
                other.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
            }
            return Reader.on(borrowed ? connection : other).firstColumn(query, arguments);
        };
        // One read at a time, since a second would open and close a connection of its own.
        synchronized (beside) {
            try {
                return beside.withConnection(LIMITS, read);
            } catch (SQLException e) {
                tables.warn("idgen cannot look for rows that an import has just written: SQL state " + e.getSQLState());
                return firstColumn(query, arguments);
            }
        }
    }
}
