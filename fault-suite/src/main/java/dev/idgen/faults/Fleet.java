package dev.idgen.faults;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The nodes of one target. Each has a seat, with a proxy of its own to every server. */
final class Fleet implements AutoCloseable {
    static final int SIZE = 3;

    private final Path directory;
    private final Random seeds;
    private final List<List<Proxy>> proxies = new ArrayList<>();
    private final List<List<Endpoint>> endpoints = new ArrayList<>();
    private final List<NodeProcess> seats = new ArrayList<>();
    private final List<Timeline> timelines = new ArrayList<>();
    private final List<History> histories = new ArrayList<>();

    Fleet(List<Server> servers, Path directory, long seed, UnaryOperator<Endpoint> wrap) {
        this.directory = directory;
        this.seeds = new Random(seed);
        for (int seat = 0; seat < SIZE; seat++) {
            List<Proxy> own =
                    servers.stream().map(server -> new Proxy(server::port)).toList();
            proxies.add(own);
            endpoints.add(IntStream.range(0, servers.size())
                    .mapToObj(
                            store -> servers.get(store).endpoint(own.get(store).port()))
                    .map(wrap)
                    .toList());
            seats.add(launch(seat, Map.of()));
        }
    }

    private NodeProcess launch(int seat, Map<String, Long> hurryTo) {
        NodeProcess node = new NodeProcess(
                directory, "node-" + (timelines.size() + 1), endpoints.get(seat), seeds.nextLong(), hurryTo);
        timelines.add(node.timeline());
        return node;
    }

    void kill(int seat) {
        histories.add(seats.get(seat).kill());
    }

    /** Kills a node and fills its seat at once. */
    void restart(int seat) {
        kill(seat);
        replace(seat, Map.of());
    }

    /**
     * Fills the seat of a killed node, and waits until the new one draws.
     *
     * @param hurryTo see {@link Node.Orders}
     */
    void replace(int seat, Map<String, Long> hurryTo) {
        NodeProcess node = launch(seat, hurryTo);
        seats.set(seat, node);
        Patience.await("a new node to draw", () -> {
            node.requireAlive();
            return node.timeline().pulse().issued() > 0;
        });
    }

    /** Every seat's proxy to one store, in the order of the seats. */
    List<Proxy> proxiesTo(int store) {
        return proxies.stream().map(own -> own.get(store)).toList();
    }

    /** One seat's proxies, in the order of the stores. */
    List<Proxy> proxiesOf(int seat) {
        return proxies.get(seat);
    }

    Stream<Proxy> proxies() {
        return proxies.stream().flatMap(List::stream);
    }

    int storeInUseBy(int seat) {
        return seats.get(seat)
                .timeline()
                .latest(Event.Reserved.class, reserved -> true)
                .orElseThrow()
                .store();
    }

    /** Waits until the node in this seat has reserved so many ids of the key. */
    void awaitStock(int seat, String key, long ids) {
        NodeProcess node = seats.get(seat);
        Patience.await("a node to stock up", () -> {
            node.requireAlive();
            return node.timeline().all(Event.Reserved.class).stream()
                            .filter(reserved -> reserved.key().equals(key))
                            .mapToLong(reserved -> (reserved.upTo() - reserved.above()) / reserved.stride())
                            .sum()
                    >= ids;
        });
    }

    /** Waits until every node has a reservation from after this call, and has gone on issuing. */
    void awaitService() {
        long since = System.nanoTime();
        awaitAll(
                "every node to reserve and issue ids",
                timeline -> timeline.latest(Event.Reserved.class, reserved -> reserved.began() > since)
                                .isPresent()
                        && timeline.pulse().issued()
                                > timeline.latest(Event.Pulse.class, pulse -> pulse.at() < since)
                                        .map(Event.Pulse::issued)
                                        .orElse(0L));
    }

    void awaitLooks(int store, int looks) {
        long since = System.nanoTime();
        awaitAll(
                "every node to look",
                timeline -> timeline.lookedAfter(store, since, looks).isPresent());
    }

    private void awaitAll(String what, Predicate<Timeline> condition) {
        Patience.await(what, () -> {
            seats.forEach(NodeProcess::requireAlive);
            return seats.stream().map(NodeProcess::timeline).allMatch(condition);
        });
    }

    /** A sum over all nodes so far, the dead included. */
    long total(ToLongFunction<Timeline> measure) {
        return timelines.stream().mapToLong(measure).sum();
    }

    List<History> stop() {
        seats.forEach(node -> histories.add(node.stop()));
        return histories;
    }

    @Override
    public void close() {
        seats.forEach(NodeProcess::abort);
        proxies().forEach(Proxy::close);
    }
}
