package dev.idgen.internal.source;

import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.rewind.NodeInfo;
import dev.idgen.internal.rewind.RewindDetector;
import dev.idgen.internal.runtime.AllocatorRuntime;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A process with the real code for reservations, polls and rewinds, run on the test's thread. Only the buffer is a
 * stand-in. It counts ids in ranges, so that millions cost no more than one.
 */
final class SimulatedNode {
    static final Duration CHECK_INTERVAL = Duration.ofSeconds(5);
    private static final int MOST_ATTEMPTS = 10;

    private final Map<String, Buffer> buffers = new HashMap<>();
    private final Connection connection;
    private final RewindDetector detector;
    private final Reserver reserver;
    private final StorePoller poller;

    /** {@code address} gives the server for each new connection. */
    SimulatedNode(AllocatorRuntime runtime, Supplier<SimulatedServer> address) {
        var context = new SourceContext(runtime, CHECK_INTERVAL, "", key -> Optional.ofNullable(buffers.get(key)));
        connection = new Connection(address);
        var placement = new Placement(connection, context.setSize());
        var health = new StoreHealth(connection, CHECK_INTERVAL, runtime.clock(), () -> {});
        var info = new NodeInfo("host", "simulation", CHECK_INTERVAL);
        detector = new RewindDetector(connection, runtime.clock(), CHECK_INTERVAL, () -> info, evidence -> {});
        reserver = new Reserver(connection, placement, detector, health, runtime.clock());
        poller = new StorePoller(connection, placement, detector, reserver, context);
    }

    /** Returns false if the store refuses. A reservation asks for {@code ahead} more ids than the draw needs. */
    boolean draw(SimulatedKey key, long ids, long ahead) {
        return attempt(
                buffers.computeIfAbsent(key.name(), name -> new Buffer(key)).drawing(ids, ahead));
    }

    /** Returns false if the store refuses. */
    boolean poll() {
        return attempt(() -> poller.poll().stream().sorted().forEach(poller::repair));
    }

    /** Runs {@code task} once, as soon as this node has written a row whose name starts with {@code prefix}. */
    void afterWriting(String prefix, Runnable task) {
        connection.afterWrite = name -> {
            if (name.startsWith(prefix)) {
                connection.afterWrite = ignored -> {};
                task.run();
            }
        };
    }

    void reconnect() {
        connection.disconnect();
    }

    void close() {
        poll();
        detector.removeWitness();
    }

    private boolean attempt(Runnable call) {
        for (int attempt = 1; ; attempt++) {
            try {
                call.run();
                return true;
            } catch (StoreSetupException refusal) {
                poller.discardAllIds();
                return false;
            } catch (IdGenException e) {
                if (attempt == MOST_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private final class Buffer implements SegmentConsumer {
        private final SimulatedKey key;
        private final Deque<Segment> held = new ArrayDeque<>();
        private long top;
        private long needed;
        private long ahead;

        Buffer(SimulatedKey key) {
            this.key = key;
        }

        /** The task goes on where it failed, if it is run again. */
        Runnable drawing(long ids, long idsAhead) {
            needed = ids;
            ahead = idsAhead;
            return () -> {
                serve();
                while (needed > 0) {
                    Segment segment =
                            reserver.reserve(this).orElseThrow(() -> new AssertionError(key.name() + " is used up"));
                    held.add(segment);
                    top = Math.max(top, segment.last());
                    serve();
                }
            };
        }

        private void serve() {
            while (needed > 0 && !held.isEmpty()) {
                Segment first = held.remove();
                long count = Math.min(needed, first.count());
                key.onIssued(first.onlyFirst(count));
                needed -= count;
                if (count < first.count()) {
                    held.addFirst(first.withoutFirst(count));
                }
            }
        }

        @Override
        public Request request() {
            return new Request(key.name(), needed + ahead, needed, key.range().fitStep(1000, top), top, key.range());
        }

        @Override
        public void onCounterRead(Counter counter, boolean afterRewind) {
            held.removeIf(segment -> segment.first() <= counter.floor());
        }

        @Override
        public void onCeilingRead(Ceiling ceiling) {}

        @Override
        public void discardIds() {
            held.clear();
        }
    }

    private static final class Connection implements SegmentStore {
        private final Supplier<SimulatedServer> address;
        private SimulatedServer open;
        private SimulatedServer answered;
        private Consumer<String> afterWrite = name -> {};

        Connection(Supplier<SimulatedServer> address) {
            this.address = address;
        }

        private SimulatedServer use() {
            open = open == null ? address.get() : open;
            answered = open;
            return open;
        }

        @Override
        public Counter getAndUpdate(String name, Change change) {
            SimulatedServer server = use();
            Counter before = server.get(name);
            Counter after = change.apply(before);
            if (!Objects.equals(before, after)) {
                server.put(name, after);
                afterWrite.accept(name);
            }
            return before;
        }

        @Override
        public Map<String, Counter> read(Set<String> names) {
            SimulatedServer server = use();
            Map<String, Counter> found = new HashMap<>();
            names.forEach(name -> found.compute(name, (key, none) -> server.get(name)));
            return found;
        }

        @Override
        public Map<String, Counter> readAll() {
            return use().backup();
        }

        @Override
        public Optional<Server> server() {
            return Optional.ofNullable(answered).map(SimulatedServer::describe);
        }

        @Override
        public void disconnect() {
            open = null;
        }
    }
}
