package dev.idgen;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Gets one key its next segment, whatever the stores do. Guarded by the lock of the key's {@link Supply}.
 *
 * <p>A round of attempts lasts until one succeeds or every stripe has said no for good. A failure is retried after a
 * pause. An overdue attempt is joined by one on another stripe; on the same one only when it seems lost, because a
 * locked row would block the second as well and leave no connection for other keys.
 */
final class Refill {
    private final Supply supply;
    private final Lanes lanes;
    private final Map<Lane, Call<?>> inFlight = new HashMap<>(2);
    private final Set<Lane> refusing = new HashSet<>(2);
    private final Set<Lane> exhausted = new HashSet<>(2);

    private boolean active;
    private int abandonments;
    private int failuresInARow;
    private boolean failing;
    private long successes;
    private long nanosSpent;
    private long failures;
    private @Nullable Failure lastFailure;
    private @Nullable Future<?> nextAttempt;

    Refill(Supply supply, Lanes lanes) {
        this.supply = supply;
        this.lanes = lanes;
    }

    void start() {
        if (!active && lanes.isRunning()) {
            active = true;
            refusing.clear();
            attempt();
        }
    }

    /** Ends the round; replies that are still on their way will be ignored. */
    void abandon() {
        abandonments++;
        inFlight.clear();
        endRound();
    }

    private void attempt() {
        if (active) {
            attemptAfter(lanes.patience());
            lanes.choose(this::isWorthAsking).ifPresent(this::ask);
        }
    }

    private boolean isWorthAsking(Lane lane) {
        Call<?> call = inFlight.get(lane);
        return !hasSaidNo(lane) && (call == null || call.seemsLost());
    }

    private boolean hasSaidNo(Lane lane) {
        return refusing.contains(lane) || exhausted.contains(lane);
    }

    private void ask(Lane lane) {
        int abandonedBefore = abandonments;
        inFlight.put(
                lane,
                lane.submit(
                        () -> reserve(lane),
                        call -> supply.runLocked(() -> {
                            if (abandonments == abandonedBefore) {
                                inFlight.remove(lane, call);
                                call.handle(reply -> replied(lane, reply, call.nanos()), e -> failed(lane, e));
                            }
                        })));
    }

    /** Runs on the lane's thread. The size is settled only now, because demand may have grown in the queue. */
    private Optional<Ledger.Reply> reserve(Lane lane) {
        Request request = supply.request();
        return request.wanted() > 0 && lanes.isRunning()
                ? Optional.of(lane.ledger().reserve(request))
                : Optional.empty();
    }

    private void replied(Lane lane, Optional<Ledger.Reply> reply, long nanos) {
        endRound();
        if (reply.isEmpty()) {
            supply.review();
            return;
        }
        if (reply.get().segment() == null) {
            exhausted.add(lane);
        } else {
            lane.hasSupplied(supply);
            successes++;
            nanosSpent += nanos;
            failuresInARow = 0;
            failing = false;
        }
        supply.accept(reply.get());
    }

    private void failed(Lane lane, Throwable cause) {
        failures++;
        lastFailure = new Failure(Instant.now(), cause);
        if (!active) {
            return;
        }
        failuresInARow++;
        failing = true;
        if (cause instanceof StoreSetupException refusal) {
            refusing.add(lane);
            if (lanes.all().stream().allMatch(this::hasSaidNo)) {
                // The next caller or the timer starts a new round, in case an operator has stepped in.
                endRound();
                supply.refuseWaiters(refusal);
                return;
            }
        }
        attemptAfter(Backoff.after(failuresInARow));
    }

    private void attemptAfter(Duration delay) {
        cancelNextAttempt();
        nextAttempt = lanes.schedule(() -> supply.runLocked(this::attempt), delay);
    }

    private void endRound() {
        active = false;
        cancelNextAttempt();
    }

    private void cancelNextAttempt() {
        if (nextAttempt != null) {
            nextAttempt.cancel(false);
            nextAttempt = null;
        }
    }

    IdTimeoutException timedOut(long waitedNanos) {
        failing = true;
        Throwable cause = failuresInARow > 0 && lastFailure != null ? lastFailure.cause() : null;
        return lanes.timedOut("No id for \"" + supply.key() + "\"", waitedNanos, cause);
    }

    boolean hasSucceeded() {
        return successes > 0;
    }

    boolean isExhausted() {
        return exhausted.size() == lanes.all().size();
    }

    boolean isFailing() {
        return failing;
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
