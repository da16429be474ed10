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

/** The nodes of one target. Each has a slot, with a proxy of its own to every server. */
final class Fleet implements AutoCloseable {
    static final int SIZE = 3;

    private final Path directory;
    private final Random seeds;
    private final List<List<Proxy>> proxies = new ArrayList<>();
    private final List<List<Endpoint>> endpoints = new ArrayList<>();
    private final List<NodeProcess> slots = new ArrayList<>();
    private final List<Timeline> timelines = new ArrayList<>();
    private final List<History> histories = new ArrayList<>();

    Fleet(List<Server> servers, Path directory, long seed, UnaryOperator<Endpoint> wrap) {
        this.directory = directory;
        this.seeds = new Random(seed);
        for (int slot = 0; slot < SIZE; slot++) {
            List<Proxy> own =
                    servers.stream().map(server -> new Proxy(server::port)).toList();
            proxies.add(own);
            endpoints.add(IntStream.range(0, servers.size())
                    .mapToObj(
                            store -> servers.get(store).endpoint(own.get(store).port()))
                    .map(wrap)
                    .toList());
            slots.add(launch(slot, Map.of()));
        }
    }

    private NodeProcess launch(int slot, Map<String, Long> burstTo) {
        NodeProcess node = new NodeProcess(
                directory, "node-" + (timelines.size() + 1), endpoints.get(slot), seeds.nextLong(), burstTo);
        timelines.add(node.timeline());
        return node;
    }

    void kill(int slot) {
        histories.add(slots.get(slot).kill());
    }

    /** The highest id of a key that a store has confirmed to any node. */
    long highestReserved(int store, String key) {
        return timelines.stream()
                .flatMap(timeline -> timeline.all(Event.Reserved.class).stream())
                .filter(reserved -> reserved.store() == store && reserved.key().equals(key))
                .mapToLong(Event.Reserved::upTo)
                .max()
                .orElse(0);
    }

    /** Kills a node and fills its slot at once. */
    void restart(int slot) {
        kill(slot);
        replace(slot, Map.of());
    }

    /**
     * Fills the slot of a killed node, and waits until the new one draws.
     *
     * @param burstTo see {@link Node.Config}
     */
    void replace(int slot, Map<String, Long> burstTo) {
        NodeProcess node = launch(slot, burstTo);
        slots.set(slot, node);
        Waits.await("a new node to draw", () -> {
            node.requireAlive();
            return node.timeline().stats().issued() > 0;
        });
    }

    /** Every slot's proxy to one store, in the order of the slots. */
    List<Proxy> proxiesTo(int store) {
        return proxies.stream().map(own -> own.get(store)).toList();
    }

    /** One slot's proxies, in the order of the stores. */
    List<Proxy> proxiesOf(int slot) {
        return proxies.get(slot);
    }

    Stream<Proxy> proxies() {
        return proxies.stream().flatMap(List::stream);
    }

    int storeInUseBy(int slot) {
        return slots.get(slot)
                .timeline()
                .latest(Event.Reserved.class, reserved -> true)
                .orElseThrow()
                .store();
    }

    /** Waits until the node in this slot has reserved so many ids of the key. */
    void awaitReserved(int slot, String key, long ids) {
        NodeProcess node = slots.get(slot);
        Waits.await("a node to reserve ids", () -> {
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
                        && timeline.stats().issued()
                                > timeline.latest(Event.Stats.class, stats -> stats.at() < since)
                                        .map(Event.Stats::issued)
                                        .orElse(0L));
    }

    void awaitPolls(int store, int polls) {
        long since = System.nanoTime();
        awaitAll(
                "every node to poll",
                timeline -> timeline.polledAfter(store, since, polls).isPresent());
    }

    private void awaitAll(String what, Predicate<Timeline> condition) {
        Waits.await(what, () -> {
            slots.forEach(NodeProcess::requireAlive);
            return slots.stream().map(NodeProcess::timeline).allMatch(condition);
        });
    }

    /** A sum over all nodes so far, the dead included. */
    long total(ToLongFunction<Timeline> measure) {
        return timelines.stream().mapToLong(measure).sum();
    }

    List<History> stop() {
        slots.forEach(node -> histories.add(node.stop()));
        return histories;
    }

    @Override
    public void close() {
        slots.forEach(NodeProcess::abort);
        proxies().forEach(Proxy::close);
    }
}
