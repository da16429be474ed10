package dev.idgen.internal.stripe.membership;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads all stores' records at once, since only the others can show that a stripe is out of date. Each reading has a
 * thread that ends with it, and a store has at most one reading under way.
 */
public final class StripeProbe {
    /** How long the slower stores get once two stripes agree on the set. */
    private static final Duration GRACE = Duration.ofMillis(250);

    /** How long they get after the first answer otherwise. */
    private static final Duration GRACE_ALONE = Duration.ofSeconds(2);

    private final List<SegmentStore> stores;
    private final Membership membership;
    private final TimeSource clock;
    private final List<CompletableFuture<Void>> readings = new ArrayList<>();
    private @Nullable Long sharedGraceEnd;

    public StripeProbe(List<SegmentStore> stores, Membership membership, TimeSource clock) {
        this.stores = stores;
        this.membership = membership;
        this.clock = clock;
        stores.forEach(store -> readings.add(CompletableFuture.completedFuture(null)));
    }

    /** Tells the membership what the stores say. Returns the indexes of those that answered in time, or else throws. */
    public List<Integer> readAll() {
        return readAll(now -> now + GRACE_ALONE.toNanos());
    }

    /** Like {@link #readAll()}, but the several calls that lead up to a first id wait for silent stores only once. */
    public void readAllAtStart() {
        readAll(this::sharedGraceEnd);
    }

    /** A first id takes several calls. Those that come soon after a grace has ended do not get a new one. */
    synchronized long sharedGraceEnd(long now) {
        if (sharedGraceEnd == null || now - sharedGraceEnd > GRACE_ALONE.toNanos()) {
            sharedGraceEnd = now + GRACE_ALONE.toNanos();
        }
        return sharedGraceEnd;
    }

    private List<Integer> readAll(LongUnaryOperator graceEndFrom) {
        List<CompletableFuture<Void>> round = start();
        CompletableFuture<Void> all = CompletableFuture.allOf(round.toArray(CompletableFuture<?>[]::new));
        CompletableFuture<Void> one = new CompletableFuture<>();
        CompletableFuture<Void> two = new CompletableFuture<>();
        for (CompletableFuture<Void> reading : round) {
            var unused = reading.thenRun(() -> {
                if (!one.complete(null) && membership.isConfirmedByTwo()) {
                    two.complete(null);
                }
            });
        }
        await(CompletableFuture.anyOf(all, one), longestWait());
        if (!all.isDone() && one.isDone()) {
            long end = graceEndFrom.applyAsLong(clock.nanoTime());
            await(CompletableFuture.anyOf(all, two), Duration.ofNanos(end - clock.nanoTime()));
            await(all, Duration.ofNanos(Math.min(GRACE.toNanos(), end - clock.nanoTime())));
        }
        List<Integer> present = IntStream.range(0, round.size())
                .filter(index -> round.get(index).isDone() && !round.get(index).isCompletedExceptionally())
                .boxed()
                .toList();
        if (present.isEmpty()) {
            throw failureOf(round);
        }
        return present;
    }

    /** The stores give up by themselves well before this. */
    private Duration longestWait() {
        return Collections.max(stores.stream().map(SegmentStore::requestTimeout).toList())
                .multipliedBy(15);
    }

    private synchronized List<CompletableFuture<Void>> start() {
        for (int i = 0; i < stores.size(); i++) {
            int index = i;
            if (readings.get(index).isDone()) {
                readings.set(
                        index,
                        CompletableFuture.runAsync(
                                () -> membership.onRecordRead(index, StripeRecord.readFrom(stores.get(index))),
                                task -> {
                                    Thread thread = new Thread(null, task, "idgen-probe-" + index, 0, false);
                                    thread.setDaemon(true);
                                    thread.start();
                                }));
            }
        }
        return List.copyOf(readings);
    }

    private static RuntimeException failureOf(List<CompletableFuture<Void>> round) {
        return StripeErrors.preferRetryable(round.stream()
                .map(reading -> reading.handle((none, e) -> e == null ? null : e.getCause())
                                        .getNow(null)
                                instanceof RuntimeException failure
                        ? failure
                        : new IdGenException("No stripe has answered."))
                .toList());
    }

    private static void await(CompletableFuture<?> event, Duration limit) {
        try {
            event.get(limit.toNanos(), NANOSECONDS);
        } catch (ExecutionException | TimeoutException e) {
            // The readings themselves say what became of them.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IdGenException("Interrupted while waiting for the stripes.", e);
        }
    }
}
