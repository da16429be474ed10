package dev.idgen;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A key's rare calls that ask the stores and wait for the answer. They too run on idgen's threads, with a deadline. */
final class Errands {
    private final Supply supply;
    private final Lanes lanes;

    Errands(Supply supply, Lanes lanes) {
        this.supply = supply;
        this.lanes = lanes;
    }

    void raiseFloor(long floor) {
        String what = "skipPast(" + floor + ") of \"" + supply.key() + "\" is not confirmed";
        List<Integer> strides = new Errand<>(lane -> {
                    supply.accept(lane.ledger().raiseFloor(supply.request(), floor));
                    return lane.ledger().placement().read().stride();
                })
                .answersOfAll(what);
        if (strides.stream().anyMatch(stride -> stride != strides.size())) {
            throw new IdGenException(what + " by every stripe: this process lists " + strides.size()
                    + ", and the set has more or is being scaled out. Call it again with the full list.");
        }
    }

    /** Any one stripe is enough to answer, but each gets the usual patience, since the key may be on one only. */
    boolean hasCounter() {
        String key = supply.key();
        return new Errand<>(lane -> {
                    Counter counter = lane.store().read(Set.of(key)).get(key);
                    return counter != null && counter.top() > 0;
                })
                .answersOfThePrompt("No word on \"" + key + "\"")
                .contains(true);
    }

    /** One question to every stripe, repeated after each failure until the caller stops waiting. */
    private final class Errand<T> {
        private final Function<Lane, T> question;
        private final BlockingQueue<Runnable> outcomes = new LinkedBlockingQueue<>();
        private final List<T> answers = new ArrayList<>();
        private final List<StoreSetupException> refusals = new ArrayList<>();
        private final long start = System.nanoTime();
        private final long deadline = start + supply.patienceNanos();
        private @Nullable Throwable lastFailure;
        private volatile boolean over;

        Errand(Function<Lane, T> question) {
            this.question = question;
        }

        List<T> answersOfAll(String what) {
            return collect(lanes.all().size(), what);
        }

        List<T> answersOfThePrompt(String what) {
            return collect(1, what);
        }

        private List<T> collect(int needed, String what) {
            int stripes = lanes.all().size();
            lanes.all().forEach(lane -> ask(lane, 0));
            try {
                while (answers.size() < stripes) {
                    lanes.requireOpen();
                    long left = deadline - System.nanoTime();
                    if (stripes - refusals.size() < needed) {
                        throw refusals.get(0);
                    }
                    if (answers.size() >= needed
                            && System.nanoTime() - start > lanes.patience().toNanos()) {
                        break;
                    }
                    if (left <= 0) {
                        throw lanes.timedOut(what, System.nanoTime() - start, lastFailure);
                    }
                    Runnable outcome =
                            outcomes.poll(Math.min(left, lanes.patience().toNanos()), NANOSECONDS);
                    if (outcome != null) {
                        outcome.run();
                    }
                }
                return answers;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IdGenException(what + ": the thread was interrupted.", e);
            } finally {
                over = true;
            }
        }

        private void ask(Lane lane, int failures) {
            if (over) {
                return;
            }
            if (lanes.isRunning()) {
                lane.submit(
                        () -> question.apply(lane),
                        call -> outcomes.add(() -> call.handle(answers::add, e -> failed(lane, failures + 1, e))));
            } else {
                askAgain(lane, failures + 1);
            }
        }

        private void failed(Lane lane, int failures, Throwable cause) {
            lastFailure = cause;
            if (cause instanceof StoreSetupException refusal) {
                refusals.add(refusal);
            } else {
                askAgain(lane, failures);
            }
        }

        private void askAgain(Lane lane, int failures) {
            var unused = lanes.schedule(() -> ask(lane, failures), Backoff.after(failures));
        }
    }
}
