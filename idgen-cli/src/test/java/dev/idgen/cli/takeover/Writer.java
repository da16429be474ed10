package dev.idgen.cli.takeover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** A thread that inserts through one node until it is closed, and keeps every id and every failure. */
final class Writer implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private enum Server {
        UP,
        RESTARTING,
        BACK
    }

    private final int number;
    private final Node node;
    private final Thread thread = new Thread(this::run);
    private final Queue<Long> ids = new ConcurrentLinkedQueue<>();
    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    private final AtomicInteger inserts = new AtomicInteger();
    private volatile long lastId;
    private volatile Server server = Server.UP;
    private volatile boolean closed;

    Writer(int number, Node node) {
        this.number = number;
        this.node = node;
        thread.start();
    }

    private void run() {
        while (!closed) {
            Server before = server;
            try {
                long id = node.insert(number);
                ids.add(id);
                lastId = id;
                inserts.incrementAndGet();
                if (before == Server.BACK) {
                    server = Server.UP;
                }
                // Stands for the rest of a request, and leaves the server some of the two cores.
                Thread.sleep(2);
            } catch (Exception | AssertionError e) {
                if (server == Server.UP || isConstraintViolation(e)) {
                    failures.add(e);
                }
                sleepAfterFailure();
            }
        }
    }

    private void sleepAfterFailure() {
        try {
            Thread.sleep(50);
        } catch (InterruptedException e) {
            closed = true;
        }
    }

    private static boolean isConstraintViolation(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof SQLException e
                        && String.valueOf(e.getSQLState()).startsWith("23"));
    }

    /** Excuses failures other than duplicates, until the first success after {@link #onServerBack}. */
    void onServerStopping() {
        server = Server.RESTARTING;
    }

    void onServerBack() {
        server = Server.BACK;
    }

    /** Waits until each writer has an id as expected, and then for some more inserts from each. */
    static void awaitIds(List<Writer> writers, LongPredicate expected) {
        Map<Writer, Integer> targets = new HashMap<>();
        for (Writer writer : writers) {
            writer.waitFor(() -> writer.lastId > 0 && expected.test(writer.lastId));
            targets.put(writer, writer.inserts.get() + 25);
        }
        targets.forEach((writer, target) -> {
            writer.waitFor(() -> writer.inserts.get() >= target);
            assertThat(writer.lastId)
                    .as("the last id of writer %d", writer.number)
                    .matches(expected::test);
        });
    }

    private void waitFor(Callable<Boolean> condition) {
        await("writer " + number)
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> !failures.isEmpty() || condition.call());
        assertThat(failures).isEmpty();
    }

    int number() {
        return number;
    }

    List<Long> ids() {
        return List.copyOf(ids);
    }

    List<Throwable> failures() {
        return List.copyOf(failures);
    }

    @Override
    public void close() throws Exception {
        if (!closed) {
            closed = true;
            thread.join();
            node.close();
        }
    }
}
