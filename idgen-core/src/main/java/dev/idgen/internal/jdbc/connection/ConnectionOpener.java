package dev.idgen.internal.jdbc.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One way to get a connection. It may block for ever, so the store calls it through {@link Logins}. */
interface ConnectionOpener {
    Connection open() throws SQLException;

    /** The URL, if it is known, so that a password in it can be taken out of error messages. */
    default @Nullable String url() {
        return null;
    }

    /** A value that changes when the user or password does, if that can be seen. */
    default Object credentials() {
        return List.of();
    }
}
