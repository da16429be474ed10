package dev.idgen.internal.stripe;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.runtime.AllocatorRuntime;
import dev.idgen.internal.source.Segment;
import dev.idgen.internal.source.SegmentConsumer;
import dev.idgen.internal.source.SegmentSource;
import dev.idgen.internal.source.SourceContext;
import dev.idgen.internal.source.StoreHealth;
import dev.idgen.internal.source.StoreSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;

/** A source made of one source for each stripe. Each has its own threads, so a stripe that hangs holds up no other. */
public final class StripedSource implements SegmentSource {
    private final AllocatorRuntime runtime;
    private final List<StoreSource> stripes;

    /** The same stripes, from a random one on, so that the processes spread over all of them. */
    private final List<SegmentSource> byPreference;

    public StripedSource(List<SegmentStore> stores, SourceContext context) {
        SourceContext shared = context.forStripes(stores.size(), this::propagateRepair);
        this.runtime = context.runtime();
        this.stripes =
                stores.stream().map(store -> new StoreSource(store, shared)).toList();
        this.byPreference = new ArrayList<>(stripes);
        Collections.rotate(byPreference, ThreadLocalRandom.current().nextInt(stripes.size()));
    }

    @Override
    public CompletableFuture<Optional<Segment>> reserve(SegmentConsumer key, Consumer<Throwable> onFailure) {
        List<SegmentSource> healthyFirst = new ArrayList<>(byPreference);
        healthyFirst.sort(Comparator.comparing(stripe -> !stripe.health().get(0).isHealthy()));
        return new FailoverReservation(healthyFirst, key, onFailure, runtime).start();
    }

    /** Needs every stripe, so the first refusal ends it. */
    @Override
    public CompletableFuture<Boolean> raiseFloor(SegmentConsumer key, long floor, Consumer<Throwable> onFailure) {
        CompletableFuture<Boolean> result = new CompletableFuture<>();
        var answers = askAll(stripe -> stripe.raiseFloor(key, floor, onFailure), result);
        answers.forEach(answer -> answer.exceptionally(result::completeExceptionally));
        var unused =
                allOf(answers).thenRun(() -> result.complete(answers.stream().allMatch(CompletableFuture::join)));
        return result;
    }

    /**
     * Gives the highest of the stripes' rows. One answer is enough, but it waits briefly for the others, since the row
     * may be missing or lower on that stripe.
     */
    @Override
    public CompletableFuture<Optional<Counter>> read(String name, Consumer<Throwable> onFailure) {
        CompletableFuture<Optional<Counter>> result = new CompletableFuture<>();
        var answers = askAll(stripe -> stripe.read(name, onFailure), result);
        Runnable settle = () -> result.complete(answers.stream()
                .filter(answer -> answer.isDone() && !answer.isCompletedExceptionally())
                .flatMap(answer -> answer.join().stream())
                .max(Comparator.comparingLong(Counter::top)));
        for (var answer : answers) {
            var unused = answer.thenRun(() -> {
                var unusedTimer = runtime.schedule(settle, runtime.slowCallThreshold());
            });
        }
        var unused = allOf(answers).whenComplete((none, failure) -> {
            if (answers.stream().allMatch(CompletableFuture::isCompletedExceptionally)) {
                result.completeExceptionally(failure);
            } else {
                settle.run();
            }
        });
        return result;
    }

    /** Starts the call on every stripe, and cancels what is left of them once {@code result} is done. */
    private <T> List<CompletableFuture<T>> askAll(
            Function<StoreSource, CompletableFuture<T>> call, CompletableFuture<?> result) {
        List<CompletableFuture<T>> answers = stripes.stream().map(call).toList();
        var unused = result.whenComplete((value, failure) -> answers.forEach(answer -> answer.cancel(false)));
        return answers;
    }

    private void propagateRepair(SegmentConsumer key, long floor) {
        stripes.forEach(stripe -> stripe.raiseFloorInBackground(key, floor));
    }

    @Override
    public CompletableFuture<Void> poll() {
        return allOf(stripes.stream().map(StoreSource::poll).toList());
    }

    @Override
    public CompletableFuture<Void> suspend() {
        return allOf(stripes.stream().map(StoreSource::suspend).toList());
    }

    @Override
    public void resume() {
        stripes.forEach(StoreSource::resume);
    }

    @Override
    public List<StoreHealth> health() {
        return stripes.stream().flatMap(stripe -> stripe.health().stream()).toList();
    }

    private static CompletableFuture<Void> allOf(List<? extends CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    }
}
