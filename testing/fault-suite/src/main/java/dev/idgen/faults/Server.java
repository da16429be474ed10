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

    /** Starts a replica and waits until it is in step. Returns the proxy through which it follows. */
    Proxy startReplica();

    /** Promotes the replica, and sends new connections there. */
    OldPrimary promoteReplica();

    @Override
    void close();

    /** Whether every counter is at or above its goal. */
    static boolean reach(Map<String, Long> counters, Map<String, Long> goals) {
        return Node.KEYS.stream().allMatch(key -> counters.getOrDefault(key, 0L) >= goals.getOrDefault(key, 0L));
    }

    /** What can be done to the server's processes. */
    record Controls(Runnable kill, Runnable restart, Runnable freeze, Runnable thaw) {}

    /** A server that is no longer the primary. It accepts writes until it is stopped. */
    record OldPrimary(int port, Runnable stop) {}
}
