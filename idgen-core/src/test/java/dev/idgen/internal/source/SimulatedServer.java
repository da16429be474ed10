package dev.idgen.internal.source;

import dev.idgen.Counter;
import dev.idgen.SegmentStore.Server;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.rewind.ServerRecord;
import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;

/** A database server in memory. */
final class SimulatedServer {
    /** What replication does with a change that arrives after a newer one. */
    enum Format {
        /** It overwrites the newer one. */
        ROWS,
        /** It is dropped, because its compare-and-set no longer matches, unless it raises a counter that is behind. */
        STATEMENTS
    }

    private record Change(long due, String name, Counter before, Counter after) {
        boolean matches(Counter row) {
            if (row == null || before == null || after == null || Keys.isOwn(name)) {
                return Objects.equals(row, before);
            }
            boolean isBehind = row.maxId() < before.maxId() && row.floor() <= before.floor();
            return row.equals(before) || (isBehind && after.maxId() > before.maxId());
        }
    }

    private final String id;
    private final TimeSource clock;
    private final Map<String, Counter> rows;
    private final Queue<Change> unsent = new ArrayDeque<>();
    private int run;
    private SimulatedServer peer;
    private Duration lag;
    private Format format;
    private long pausedUntil;

    SimulatedServer(String id, TimeSource clock, Map<String, Counter> backup) {
        this.id = id;
        this.clock = clock;
        this.rows = new HashMap<>(backup);
    }

    private SimulatedServer(String id, SimulatedServer cluster) {
        this.id = id;
        this.clock = cluster.clock;
        this.rows = cluster.rows;
    }

    /** A server with the very same rows, as in a synchronous cluster. */
    SimulatedServer otherMember(String otherId) {
        return new SimulatedServer(otherId, this);
    }

    int generation() {
        return ServerRecord.parse(rows.get(Keys.SERVER), null).generation();
    }

    /** Its commits are lazy, so each restart may have lost some. */
    Server describe() {
        return new Server(id, "run " + run, Duration.ofMillis(1));
    }

    Counter get(String name) {
        return rows.get(name);
    }

    void put(String name, Counter row) {
        Counter before = rows.get(name);
        rows.compute(name, (key, current) -> row);
        if (peer != null) {
            unsent.add(new Change(clock.epochMillis() + lag.toMillis(), name, before, row));
            replicate();
        }
    }

    Map<String, Counter> backup() {
        return new HashMap<>(rows);
    }

    void restore(Map<String, Counter> backup) {
        rows.clear();
        rows.putAll(backup);
    }

    void restart() {
        run++;
    }

    void replicateTo(SimulatedServer other, Duration delay, Format logFormat) {
        peer = other;
        lag = delay;
        format = logFormat;
    }

    void pauseReplication(Duration time) {
        pausedUntil = clock.epochMillis() + time.toMillis();
    }

    void stopReplicating() {
        peer = null;
        unsent.clear();
    }

    /** Delivers the changes that are due. */
    void replicate() {
        while (!unsent.isEmpty() && Math.max(unsent.peek().due, pausedUntil) <= clock.epochMillis()) {
            Change change = unsent.remove();
            if (format == Format.ROWS || change.matches(peer.rows.get(change.name))) {
                peer.rows.compute(change.name, (key, current) -> change.after);
            }
        }
    }
}
