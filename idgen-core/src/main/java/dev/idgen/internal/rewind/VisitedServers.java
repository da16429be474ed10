package dev.idgen.internal.rewind;

import java.util.HashMap;
import java.util.Map;

/** The servers that this process has used and left within the last hour. Times are in epoch milliseconds. */
final class VisitedServers {
    private final Map<String, Long> leftAt = new HashMap<>();
    private String current = "";
    private long lastUsed;

    synchronized void onUsed(String server, long now) {
        if (!server.equals(current)) {
            leftAt.put(current, lastUsed);
            current = server;
        }
        lastUsed = now;
        leftAt.values().removeIf(time -> now - time >= ArrivalRecord.RECENT.toMillis());
    }

    synchronized String current() {
        return current;
    }

    /** Whether the process has left {@code server}, even if it is back there now. */
    synchronized boolean hasLeft(String server) {
        return leftAt.containsKey(server);
    }

    synchronized boolean wasElsewhereSince(long time) {
        return leftAt.entrySet().stream().anyMatch(left -> !left.getKey().equals(current) && left.getValue() > time);
    }
}
