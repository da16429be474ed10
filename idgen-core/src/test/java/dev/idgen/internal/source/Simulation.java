package dev.idgen.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.Counter;
import dev.idgen.internal.runtime.AllocatorRuntime;
import dev.idgen.internal.source.SimulatedServer.Format;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;

/**
 * The life of a small fleet, with a fault nearly every day. It leaves out the cases in which the guarantees allow an id
 * to repeat: no loss reaches back before an earlier leap, and after a restore on the same server an old node polls first.
 */
final class Simulation {
    private static final int NODES = 3;
    private static final Duration SHIFT = Duration.ofHours(4);
    private static final long DAY = Duration.ofDays(1).toMillis();

    private final long seed;
    private final Random random;
    private final List<SimulatedKey> keys;
    private final SimulatedKey tinyKey;
    private final AllocatorRuntime runtime;
    private final List<SimulatedNode> nodes = new ArrayList<>();
    private final List<Supplier<SimulatedServer>> addresses = new ArrayList<>();
    private final SimulatedClock clock = new SimulatedClock();
    private int serversMade;
    private SimulatedServer primary;
    private String event = "the start";

    /** The first of {@code keys} gets the bursts. {@code tinyKey} may issue the ids of lost rows again. */
    Simulation(long seed, List<SimulatedKey> keys, SimulatedKey tinyKey) {
        this.seed = seed;
        this.random = new Random(seed);
        this.keys = keys;
        this.tinyKey = tinyKey;
        this.runtime = new AllocatorRuntime(SHIFT, SHIFT, clock);
        this.primary = newServer(Map.of());
        for (int i = 0; i < NODES; i++) {
            addresses.add(() -> primary);
            nodes.add(newNode(i));
        }
    }

    /** Throws an {@link AssertionError} that names the seed. */
    void run(int years) {
        try {
            for (int year = 1; year <= years; year++) {
                while (clock.elapsed().toDays() < year * 365L) {
                    work(SHIFT.multipliedBy(1 + random.nextInt(11)));
                    fault();
                }
                for (SimulatedKey key : keys) {
                    key.requireWithinBudget(year);
                }
                tinyKey.requireWithinBudget(year);
            }
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "Seed " + seed + ", day " + clock.elapsed().toDays() + ", after " + event + ": " + e.getMessage(),
                    e);
        }
    }

    private void fault() {
        int choice = random.nextInt(100);
        if (choice < 20) {
            event = "a node's restart";
            replaceNode(random.nextInt(NODES), random.nextBoolean());
        } else if (choice < 25) {
            event = "a burst";
            burst();
        } else if (choice < 45) {
            nightOff();
        } else if (choice < 60) {
            crash();
        } else if (choice < 80) {
            failover();
        } else if (choice < 85) {
            switchOverAndBack();
        } else if (choice < 97) {
            restore();
        } else {
            twoMasters();
        }
    }

    private void nightOff() {
        event = "a night off";
        nodes.forEach(SimulatedNode::close);
        clock.sleep(Duration.ofHours(12));
        moveTo(newServer(primary.backup()));
        replaceAllNodes();
    }

    private void crash() {
        event = "a crash of the server";
        Map<String, Counter> flushed = primary.backup();
        trickle(Duration.ofSeconds(1));
        primary.restore(flushed);
        primary.restart();
        afterLoss(flushed, true);
    }

    private void failover() {
        event = "a failover";
        Map<String, Counter> replicated = primary.backup();
        trickle(Duration.ofSeconds(random.nextInt(60)));
        if (random.nextInt(4) == 0) {
            event = "a failover that lost a burst";
            burst();
        }
        moveTo(newServer(replicated));
        afterLoss(replicated, true);
    }

    private void switchOverAndBack() {
        event = "a switch-over and back";
        SimulatedServer original = primary;
        moveTo(newServer(original.backup()));
        trickle(Duration.ofSeconds(5 + random.nextInt(600)));
        original.restore(primary.backup());
        moveTo(original);
        trickle(Duration.ofSeconds(5));
    }

    private void restore() {
        Map<String, Counter> backup = primary.backup();
        work(SHIFT.multipliedBy(1 + random.nextInt(18)));
        boolean toNewServer = random.nextBoolean();
        event = toNewServer ? "a restore to a new server" : "a restore on the same server";
        if (toNewServer) {
            moveTo(newServer(backup));
        } else {
            primary.restore(backup);
        }
        afterLoss(backup, toNewServer);
    }

    /** Where any process can notice the loss, the nodes that remember the lost ids may be gone. */
    private void afterLoss(Map<String, Counter> kept, boolean anyProcessNotices) {
        tinyKey.forgetAbove(kept.get(tinyKey.name()).top());
        if (anyProcessNotices && random.nextBoolean()) {
            replaceAllNodes();
        } else if (anyProcessNotices) {
            replaceNode(0, false);
            keys.forEach(key -> draw(0, key, 2000));
            keys.forEach(key -> draw(1, key, 100));
        }
        pollAll();
    }

    private void twoMasters() {
        Duration lag = Duration.ofSeconds(random.nextInt(5));
        boolean balanced = random.nextBoolean();
        Format format = random.nextBoolean() ? Format.ROWS : Format.STATEMENTS;
        event = "two masters that send " + format + ", " + lag.toSeconds() + " s apart"
                + (balanced ? ", behind a balancer" : "");
        List<SimulatedServer> masters = List.of(primary, newServer(primary.backup()));
        masters.get(0).replicateTo(masters.get(1), lag, format);
        masters.get(1).replicateTo(masters.get(0), lag, format);
        int[] turn = {0};
        for (int i = 0; i < NODES; i++) {
            SimulatedServer pinned = masters.get(i % 2);
            addresses.set(i, () -> balanced ? masters.get(turn[0]++ % 2) : pinned);
        }
        int generation = primary.generation();

        int lastServed = 0;
        for (int second = 0; second < 90; second++) {
            clock.sleep(Duration.ofSeconds(1));
            masters.forEach(SimulatedServer::replicate);
            for (int i = 0; i < NODES; i++) {
                SimulatedNode node = nodes.get(i);
                node.reconnect();
                boolean polled = (second + i) % 5 == 0 && node.poll();
                boolean drew = random.nextBoolean() && node.draw(keys.get(0), 1 + random.nextInt(300), 0);
                lastServed = polled || drew ? second : lastServed;
            }
        }
        assertThat(lastServed).as("the last second without a refusal").isLessThan(45);

        clock.sleep(lag);
        masters.forEach(SimulatedServer::replicate);
        masters.forEach(SimulatedServer::stopReplicating);
        addresses.replaceAll(address -> () -> primary);
        moveTo(masters.get(random.nextInt(2)));
        for (int poll = 0; poll < 7; poll++) {
            clock.sleep(SimulatedNode.CHECK_INTERVAL);
            nodes.forEach(SimulatedNode::poll);
        }
        pollAll();
        assertThat(primary.generation() - generation).as("leaps").isBetween(1, 6);
    }

    /** Ordinary use, in draws that each stand for several hours. */
    private void work(Duration time) {
        for (long shift = 0; shift < time.dividedBy(SHIFT); shift++) {
            trickle(SHIFT);
            draw(random.nextInt(NODES), tinyKey, tinyKey.idsPerDay() * SHIFT.toMillis() / DAY + random.nextInt(2));
            pollAll();
        }
    }

    private void trickle(Duration time) {
        clock.sleep(time);
        for (SimulatedKey key : keys) {
            for (int node = 0; node < NODES; node++) {
                draw(node, key, 1 + key.idsPerDay() * time.toMillis() / DAY / NODES);
            }
        }
    }

    /** One node after the other, which spreads the ids furthest. */
    private void burst() {
        for (int node = 0; node < NODES; node++) {
            clock.sleep(Duration.ofSeconds(1));
            // A buffer may reserve ten times as much as it has just issued.
            long ids = 100_000 / NODES;
            assertThat(nodes.get(node).draw(keys.get(0), ids, 10 * ids)).isTrue();
        }
    }

    private void draw(int node, SimulatedKey key, long ids) {
        long twoMinutesWorth = key.idsPerDay() / 720;
        assertThat(nodes.get(node).draw(key, ids, twoMinutesWorth)).as("served").isTrue();
    }

    private void pollAll() {
        nodes.forEach(node -> assertThat(node.poll()).as("served").isTrue());
    }

    private void moveTo(SimulatedServer server) {
        primary = server;
        nodes.forEach(SimulatedNode::reconnect);
    }

    private void replaceAllNodes() {
        for (int i = 0; i < NODES; i++) {
            replaceNode(i, false);
        }
    }

    private void replaceNode(int index, boolean cleanly) {
        if (cleanly) {
            nodes.get(index).close();
        }
        nodes.set(index, newNode(index));
    }

    private SimulatedNode newNode(int index) {
        return new SimulatedNode(runtime, () -> addresses.get(index).get());
    }

    private SimulatedServer newServer(Map<String, Counter> backup) {
        return new SimulatedServer("server " + serversMade++, clock, backup);
    }
}
