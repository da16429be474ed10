package dev.idgen.internal.jdbc;

import dev.idgen.internal.runtime.TimeSource;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How long the store has waited for the database without any answer. It runs on through timeouts and retries, and
 * through the refusals of a pool that is empty.
 */
final class Silence {
    /** A statement that waits for a lock is cancelled at its timeout. That is an answer too, and needs time to arrive. */
    private static final Duration TIME_TO_CANCEL = Duration.ofMillis(500);

    private static final Duration EXTRA_TIME_AT_FIRST = Duration.ofSeconds(2);

    private final TimeSource clock;
    private final Duration usual;

    /** Until the first reservation, while drivers are being loaded and pools are filling. */
    private final Duration usualAtFirst;

    // Guarded by this.
    private @Nullable Long since;
    private int calls;
    private boolean hasReserved;

    Silence(TimeSource clock, Duration statementTimeout) {
        this.clock = clock;
        this.usual = statementTimeout.plus(TIME_TO_CANCEL);
        this.usualAtFirst = statementTimeout.plus(EXTRA_TIME_AT_FIRST);
    }

    synchronized void onCall() {
        calls++;
        since = since == null ? clock.nanoTime() : since;
    }

    /** An answer in the middle of a call. */
    synchronized void onAnswer() {
        since = clock.nanoTime();
    }

    synchronized void onSuccess(boolean reservation) {
        hasReserved |= reservation;
        calls--;
        restart();
    }

    /** A database that promptly refuses is down or set up wrongly, and no caller is the cause of that. */
    synchronized void onFailure(Throwable failure) {
        calls--;
        if (length().compareTo(usual) < 0 && !isFromPool(failure)) {
            restart();
        }
    }

    /** Drivers give their errors an SQLState, and a pool that has no connection to lend does not. */
    private static boolean isFromPool(Throwable failure) {
        return failure instanceof SQLException
                && Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                        .noneMatch(cause -> cause instanceof SQLException error && error.getSQLState() != null);
    }

    private void restart() {
        since = calls > 0 ? clock.nanoTime() : null;
    }

    private Duration length() {
        return Duration.ofNanos(since == null ? 0 : clock.nanoTime() - since);
    }

    synchronized Duration overdue() {
        Duration excess = length().minus(hasReserved ? usual : usualAtFirst);
        return excess.isNegative() ? Duration.ZERO : excess;
    }
}
