package dev.idgen.internal.buffer;

import dev.idgen.IdGenException;
import dev.idgen.StoreSetupException;
import dev.idgen.StoreSetupException.Kind;
import dev.idgen.internal.runtime.AllocatorRuntime;
import dev.idgen.internal.source.Backoff;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * Calls the application's function for a key's start value. It may read a table and block, so it has threads of its
 * own, where it holds up no reservation.
 */
public final class StartValues {
    private static final int MOST_THREADS = 4;

    private final ToLongFunction<String> function;
    private final AllocatorRuntime runtime;
    private final Executor threads;

    public StartValues(ToLongFunction<String> function, AllocatorRuntime runtime) {
        this.function = function;
        this.runtime = runtime;
        this.threads = runtime.newPool("idgen-start-value", MOST_THREADS);
    }

    /** Tries until the function answers or throws a {@link StoreSetupException}, or the future is cancelled. */
    CompletableFuture<Long> fetch(String key, Consumer<Throwable> onFailure) {
        CompletableFuture<Long> result = new CompletableFuture<>();
        threads.execute(() -> attempt(key, onFailure, result, 1));
        return result;
    }

    private void attempt(String key, Consumer<Throwable> onFailure, CompletableFuture<Long> result, int number) {
        try {
            if (!result.isDone()) {
                result.complete(function.applyAsLong(key));
            }
        } catch (StoreSetupException e) {
            onFailure.accept(e);
            result.completeExceptionally(
                    new StoreSetupException(Kind.UNUSABLE_KEY, e.problem(), e.remedy(), e.getCause()));
        } catch (RuntimeException | Error e) {
            onFailure.accept(new IdGenException("Cannot tell where \"" + key + "\" starts: " + e, e));
            var unused = runtime.schedule(
                    () -> threads.execute(() -> attempt(key, onFailure, result, number + 1)), Backoff.after(number));
        }
    }
}
