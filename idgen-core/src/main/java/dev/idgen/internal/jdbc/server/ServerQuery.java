package dev.idgen.internal.jdbc.server;

import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.SQLException;
import java.util.Optional;

/** Asks one kind of database where a connection leads. It needs no right, and leaves the session as it is. */
interface ServerQuery {
    /**
     * A query that asks for less.
     *
     * @param overlooks what that query cannot tell from the present server, for the log
     */
    record Fallback(ServerQuery query, String overlooks) {}

    /** One cheap query, which runs at every call of the store. */
    Destination ask(SqlRunner runner, String table) throws SQLException;

    /** The full answer, if it costs more. It is kept for a while, as long as {@link #ask} gives the same. */
    default Destination askInFull(SqlRunner runner, Destination answer) throws SQLException {
        return answer;
    }

    /** What else may identify a server that refuses this query. */
    default Optional<Fallback> fallback(SQLException refusal) {
        return Optional.empty();
    }

    /** Whether the session has been moved away from the database or schema that it logged in to. */
    default boolean isSessionSwitched(SqlRunner runner, Destination answer) throws SQLException {
        return false;
    }
}
