package dev.idgen.internal.rewind;

import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Server;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;

/**
 * What a server needs that confirms commits before it writes them. If a crash could lose the {@link ServerRecord}
 * together with the first reservations, nobody would notice that crash. So those wait until the record is on disk.
 */
final class LazyCommits {
    /** A record that is older has reached the disk, even allowing for the clocks of other nodes. */
    private static final Duration SURELY_FLUSHED = Duration.ofMinutes(1);

    /** A server can be set to flush after minutes, but no caller would wait that long for a first id. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    private LazyCommits() {}

    static void requireTimelyFlush(Server server, SegmentStore store) {
        if (server.flushDelay().compareTo(LONGEST_WAIT) > 0) {
            throw new StoreSetupException(
                    "A crash of the server of " + store + " can lose the commits of "
                            + server.flushDelay().toSeconds() + " seconds, and idgen would not always notice that.",
                    "On MySQL and MariaDB, set innodb_flush_log_at_timeout to 9 or less, or"
                            + " innodb_flush_log_at_trx_commit to 1.",
                    null);
        }
    }

    static void awaitFlush(Server server, ServerRecord record, TimeSource clock) {
        try {
            if (clock.epochMillis() - record.written() < SURELY_FLUSHED.toMillis()) {
                clock.sleep(server.flushDelay());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IdGenException("Interrupted while waiting for the store to flush its log.", e);
        }
    }
}
