package dev.idgen.internal.rewind;

import java.util.HashMap;
import java.util.Map;

/** The servers that this process has used and left within the last hour. Times are in epoch milliseconds. */
final class VisitedServers {
    private final Map<String, Long> leftAt = new HashMap<>();
    private String current = "";
    private long lastUsed;
    private long upToDateAt;

    synchronized void onUsed(String server, long now) {
        if (!server.equals(current)) {
            leftAt.put(current, lastUsed);
            current = server;
            upToDateAt = 0;
        }
        lastUsed = now;
        leftAt.values().removeIf(time -> now - time >= ArrivalRecord.RECENT.toMillis());
    }

    synchronized String current() {
        return current;
    }

    /** The process has dealt with all that the current server had heard from others by {@code time}. */
    synchronized void onUpToDate(long time) {
        upToDateAt = Math.max(upToDateAt, time);
    }

    /** Returns 0 unless the process has stayed on {@code server} since then. */
    synchronized long upToDateAt(String server) {
        return server.equals(current) ? upToDateAt : 0;
    }

    /** Whether the process has left {@code server}, even if it is back there now. */
    synchronized boolean hasLeft(String server) {
        return leftAt.containsKey(server);
    }

    synchronized boolean wasElsewhereSince(long time) {
        return leftAt.entrySet().stream().anyMatch(left -> !left.getKey().equals(current) && left.getValue() > time);
    }
}
