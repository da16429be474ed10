package dev.idgen.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;

/** Sets the only timeout that frees a thread from a frozen server. */
final class NetworkTimeouts {
    // Embedded databases have no network. They are not asked twice, because a pool may evict on the refusal.
    private volatile boolean supported = true;

    /** Returns the timeout that was in force. */
    int swap(Connection connection, int millis) throws SQLException {
        try {
            if (supported) {
                int before = connection.getNetworkTimeout();
                connection.setNetworkTimeout(Runnable::run, millis);
                return before;
            }
        } catch (SQLFeatureNotSupportedException e) {
            supported = false;
        }
        return 0;
    }
}
