package dev.idgen.internal.buffer;

import dev.idgen.Failure;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The state of one key, and the statistics of its refills. It changes only as told, and is not thread-safe. */
final class Refills {
    enum RefillState {
        /** Nothing is reserved until a caller comes. A key starts here, and returns when its ids are discarded. */
        IDLE,
        /** The last refill succeeded. The next starts when the ids run low. */
        STOCKED,
        /** A refill is under way. */
        REFILLING,
        /** A refill is under way, but an attempt has failed or a caller has given up on it. */
        FAILING,
        /** The store has refused for a reason that no retry cures. The timer or the next waiting caller asks again. */
        REFUSED,
        /** The store has no id left within the key's range. */
        EXHAUSTED
    }

    private final TimeSource clock;
    private RefillState state = RefillState.IDLE;
    private @Nullable Future<?> current;
    private long lastNews;
    private long successes;
    private long nanosSpent;
    private long failures;
    private @Nullable Failure lastFailure;
    private @Nullable Throwable currentFailure;

    Refills(TimeSource clock) {
        this.clock = clock;
    }

    RefillState state() {
        return state;
    }

    boolean isUnderWay() {
        return state == RefillState.REFILLING || state == RefillState.FAILING;
    }

    /** False for a refill that has been cancelled, whose result must be ignored. */
    @SuppressWarnings("ReferenceEquality") // Each refill has a future of its own.
    boolean isCurrent(Future<?> refill) {
        return refill == current;
    }

    void onStarted(Future<?> refill) {
        current = refill;
        lastNews = clock.nanoTime();
        state = state == RefillState.REFUSED || state == RefillState.FAILING
                ? RefillState.FAILING
                : RefillState.REFILLING;
    }

    void onAttemptFailed(Throwable cause) {
        failures++;
        lastFailure = new Failure(clock.instant(), cause);
        if (isUnderWay()) {
            currentFailure = cause;
            lastNews = clock.nanoTime();
            state = RefillState.FAILING;
        }
    }

    void onCallerGaveUp() {
        if (isUnderWay()) {
            state = RefillState.FAILING;
        }
    }

    void onSucceeded() {
        successes++;
        nanosSpent += nanosSinceLastNews();
        end(RefillState.STOCKED);
    }

    void onRefused(StoreSetupException refusal) {
        // A key that has never been served may be misspelt, and only its caller needs to know.
        boolean unknownKey = refusal.kind() == StoreSetupException.Kind.UNUSABLE_KEY && successes == 0;
        end(unknownKey ? RefillState.IDLE : RefillState.REFUSED);
    }

    /** Cancels any refill that is under way. */
    void end(RefillState next) {
        Future<?> ended = current;
        current = null;
        currentFailure = null;
        state = next;
        if (ended != null) {
            ended.cancel(false);
        }
    }

    long nanosSinceLastNews() {
        return clock.nanoTime() - lastNews;
    }

    /** The last failure of the refill that is under way. */
    Optional<Throwable> currentFailure() {
        return Optional.ofNullable(currentFailure);
    }

    long successes() {
        return successes;
    }

    Duration timeSpent() {
        return Duration.ofNanos(nanosSpent);
    }

    long failures() {
        return failures;
    }

    Optional<Failure> lastFailure() {
        return Optional.ofNullable(lastFailure);
    }
}
