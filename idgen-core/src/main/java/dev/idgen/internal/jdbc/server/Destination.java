package dev.idgen.internal.jdbc.server;

import dev.idgen.SegmentStore.Server;
import dev.idgen.SegmentStore.TableCreation;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a connection leads.
 *
 * @param database the names that decide which table is meant, such as a database and a schema
 * @param server null if it cannot be identified, or is a read-only replica that a proxy chose
 * @param galera whether the server is a member of a Galera cluster
 */
public record Destination(List<String> database, @Nullable Server server, TableState table, boolean galera) {
    /**
     * What the server says of the counter table. Loading a dump changes either its id or its time of creation.
     *
     * @param id becomes part of the server's id; empty if the database has no such thing, null if it has and the table
     *     is missing
     * @param lacksKey whether the table is known to have no primary key, as in the middle of a restore
     */
    public record TableState(
            boolean isMissing,
            @Nullable String id,
            @Nullable TableCreation creation,
            boolean lacksKey) {
        static final TableState UNKNOWN = new TableState(false, "", null, false);
    }

    Destination(List<String> database, @Nullable Server server) {
        this(database, server, TableState.UNKNOWN, false);
    }

    public boolean lacksKey() {
        return table.lacksKey;
    }

    /**
     * The URL without its options, or only the product's name if the URL may show a password. Some drivers take one
     * before the host or inside parentheses.
     */
    public static String address(DatabaseMetaData metadata) throws SQLException {
        String url = Objects.requireNonNullElse(metadata.getURL(), "");
        String address = url.split("[?;]", 2)[0];
        return url.contains("@") || address.matches("(?s).*[(=].*") ? metadata.getDatabaseProductName() : address;
    }

    /** The server for the allocator, to which a copy of the table on the same server is another server too. */
    Optional<Server> serverOfTable() {
        return Optional.ofNullable(table.id == null ? null : server).map(this::withTable);
    }

    private Server withTable(Server plain) {
        String id = plain.id() + "/" + String.join(".", database) + table.id;
        return new Server(id, plain.run(), plain.flushDelay(), plain.alias().map(this::withTable));
    }

    /** With the run, since a copy of a server's files can have the same id as the original. */
    public Optional<String> runningServer() {
        return Optional.ofNullable(server).map(known -> known.id() + ", started " + known.run());
    }
}
