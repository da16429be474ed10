package dev.idgen.faults;

import java.util.Map;

/** A real server that holds counters, and what an accident or an operator can do to it. */
interface Server extends AutoCloseable {
    /** Changes with a failover. */
    int port();

    /** How a node reaches the counters through the proxy at {@code port}. */
    Endpoint endpoint(int port);

    /** Changes with a failover. */
    Controls controls();

    void refuseWrites(boolean refuse);

    void deleteRow(String key);

    void dropTable();

    Map<String, Long> counters();

    /** Takes a backup, and returns its counters. */
    Map<String, Long> backUp();

    /** Replaces the table by the backup, in one step. */
    void restore();

    /** Whether {@code reply} tells the client that {@code request} changed a row and is committed. */
    boolean confirmsCommit(String request, String reply);

    @Override
    void close();

    /** What can be done to the server's processes. */
    record Controls(Runnable kill, Runnable restart, Runnable freeze, Runnable thaw) {}

    interface Replicated extends Server {
        /** Starts a replica that follows through the proxy at {@code port}, and waits until it has the table. */
        void startReplica(int port);

        /** Ends the primary, puts the replica in its place, and returns the counters that the replica had. */
        Map<String, Long> failOver();
    }
}
