package dev.idgen.internal.buffer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idgen.Failure;
import dev.idgen.IdExhaustedException;
import dev.idgen.IdGenException;
import dev.idgen.IdTimeoutException;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.buffer.WaitingCallers.Supply;
import dev.idgen.internal.runtime.AllocatorRuntime;
import dev.idgen.internal.source.StoreHealth;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** When the callers of one allocator stop waiting for the store, and what they are told then. */
public final class WaitPolicy {
    /** How often a waiting caller looks whether it must give way. */
    private static final Duration RECHECK_INTERVAL = Duration.ofMillis(100);

    private static final String GAVE_WAY =
            " This call gave up early, because callers who wait for ids may hold the connections that idgen needs.";

    private final AllocatorRuntime runtime;
    private final List<StoreHealth> stores;
    private final @Nullable StartValueFetcher startValues;
    private final WaitingCallers callers;

    public WaitPolicy(AllocatorRuntime runtime, List<StoreHealth> stores, @Nullable StartValueFetcher startValues) {
        this.runtime = runtime;
        this.stores = stores;
        this.startValues = startValues;
        this.callers = new WaitingCallers(runtime.clock(), this::supply);
    }

    /** Fails a caller who gives way to others, before its own question to the store can delay theirs. */
    void requireTurn(String what) {
        if (callers.othersAreChosen(Thread.currentThread())) {
            throw timedOut(what, 0, null, GAVE_WAY);
        }
    }

    /**
     * Waits for {@code result}. A failure is thrown anew, so that its stack trace is the caller's.
     *
     * @param what starts the message of a failure
     * @param ownFailure gives the latest failure of the caller's own request, if it has had one
     */
    <T> T await(Future<T> result, long timeoutNanos, String what, Supplier<@Nullable Throwable> ownFailure) {
        Thread caller = Thread.currentThread();
        long start = runtime.clock().nanoTime();
        callers.enter(caller);
        try {
            while (true) {
                runtime.requireOpen();
                long waited = runtime.clock().nanoTime() - start;
                if (!result.isDone() && waited >= timeoutNanos) {
                    callers.onTimeout(caller);
                    throw timedOut(what, waited, ownFailure.get(), "");
                }
                if (!result.isDone() && callers.mustGiveWay(caller)) {
                    throw timedOut(what, waited, ownFailure.get(), GAVE_WAY);
                }
                try {
                    return result.get(Math.min(timeoutNanos - waited, RECHECK_INTERVAL.toNanos()), NANOSECONDS);
                } catch (TimeoutException e) {
                    // The next round decides whether to go on.
                }
            }
        } catch (ExecutionException e) {
            runtime.requireOpen();
            throw copyOf(e.getCause(), what);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IdGenException(what + ": the thread was interrupted.", e);
        } finally {
            callers.leave(caller);
        }
    }

    private static IdGenException copyOf(@Nullable Throwable failure, String what) {
        if (failure instanceof StoreSetupException refusal) {
            return new StoreSetupException(refusal.kind(), refusal.problem(), refusal.remedy(), refusal.getCause());
        }
        return failure instanceof IdExhaustedException exhausted
                ? new IdExhaustedException(String.valueOf(exhausted.getMessage()))
                : new IdGenException(what, failure);
    }

    /** Any one stripe is enough. */
    private Supply supply() {
        Duration overdue =
                Collections.min(stores.stream().map(StoreHealth::overdue).toList());
        return new Supply(
                overdue,
                startValues == null ? Duration.ZERO : startValues.overdue(),
                overdue.isZero()
                        && stores.stream()
                                .anyMatch(store -> store.currentFailure().isEmpty()));
    }

    private IdTimeoutException timedOut(String what, long waitedNanos, @Nullable Throwable ownFailure, String note) {
        Throwable cause = Optional.ofNullable(ownFailure)
                .or(() -> stores.stream()
                        .flatMap(store -> store.currentFailure().stream())
                        .max(Comparator.comparing(Failure::at))
                        .map(Failure::cause))
                .orElse(null);
        String hints = stores.stream()
                .flatMap(store -> store.timeoutHint().stream())
                .distinct()
                .map(hint -> " " + hint)
                .collect(Collectors.joining());
        return new IdTimeoutException(
                String.format(
                        Locale.ROOT, "%s after %.1f s: %s%s%s", what, waitedNanos / 1e9, reason(cause), note, hints),
                cause);
    }

    private String reason(@Nullable Throwable cause) {
        if (runtime.state() == AllocatorRuntime.State.SUSPENDED) {
            return "the allocator is suspended.";
        }
        if (cause == null) {
            return "the store has not answered. Check that it is up and that no transaction locks the counter.";
        }
        return "the store's last failure was [" + (cause instanceof IdGenException ? cause.getMessage() : cause) + "].";
    }
}
