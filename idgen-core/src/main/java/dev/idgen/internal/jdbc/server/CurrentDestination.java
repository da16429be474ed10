package dev.idgen.internal.jdbc.server;

import dev.idgen.SegmentStore.Server;
import dev.idgen.SegmentStore.TableCreation;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The database and the server that the store uses. The database's name may never change, and the server may.
 *
 * <p>During a switch-over, a pool holds connections to the old server and to the new one. Each move between them makes
 * the counters leap, so the store passes over borrowed connections to a server that it has left. It goes back only when
 * it has found no other for a while, and that while grows with each return.
 */
public final class CurrentDestination {
    private static final Duration FIRST_RETURN_DELAY = Duration.ofSeconds(5);
    private static final Duration LONGEST_RETURN_DELAY = Duration.ofMinutes(10);

    private final TimeSource clock;

    // Guarded by this.
    private final Set<String> formerServers = new HashSet<>();
    private List<String> database = List.of();
    private @Nullable List<String> secondDatabase;
    private @Nullable Destination current;
    private @Nullable Long passingOverSince;
    private long returnDelay = FIRST_RETURN_DELAY.toNanos();

    public CurrentDestination(TimeSource clock) {
        this.clock = clock;
    }

    public static StoreSetupException severalDatabases(Object one, Object another) {
        return StoreSetupException.wrongStore(
                "The connections for the id counters lead to more than one database: " + one + " and " + another + ".",
                "Give the counters one database (idgen.datasource.url), or qualify the table's name in"
                        + " idgen.jdbc.table, and restart.");
    }

    public synchronized boolean isInUsualDatabase(Destination found) {
        return found.database().equals(database);
    }

    /** Makes {@code found} the current destination, or returns false if the store should try another connection. */
    public synchronized boolean moveTo(Destination found, boolean borrowed) {
        requireSameDatabase(found.database());
        String server = found.runningServer().orElse(null);
        if (current != null && server != null && !isCurrent(found)) {
            if (borrowed && formerServers.contains(server) && !mayReturn()) {
                return false;
            }
            formerServers.remove(server);
            current.runningServer().ifPresent(formerServers::add);
        }
        passingOverSince = null;
        current = found;
        return true;
    }

    /** The refusal is for good: other processes may have settled on the second database. */
    private void requireSameDatabase(List<String> found) {
        // PostgreSQL names no schema while the table is missing.
        int known = Math.min(found.size(), database.size());
        if (!found.subList(0, known).equals(database.subList(0, known))) {
            secondDatabase = found;
        }
        if (secondDatabase != null) {
            throw severalDatabases(database, secondDatabase);
        }
        if (found.size() > known) {
            database = found;
        }
    }

    private boolean mayReturn() {
        long now = clock.nanoTime();
        if (passingOverSince == null) {
            passingOverSince = now;
        }
        if (now - passingOverSince < returnDelay) {
            return false;
        }
        returnDelay = Math.min(4 * returnDelay, LONGEST_RETURN_DELAY.toNanos());
        return true;
    }

    public synchronized boolean isCurrent(Destination found) {
        return current != null && current.runningServer().equals(found.runningServer());
    }

    public synchronized Optional<Server> server() {
        return current == null ? Optional.empty() : current.serverOfTable();
    }

    public synchronized Optional<TableCreation> tableCreation() {
        return Optional.ofNullable(current).map(known -> known.table().creation());
    }
}
