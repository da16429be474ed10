package dev.idgen.faults;

import dev.idgen.internal.config.Keys;
import dev.idgen.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Carries out faults, one at a time, and keeps the record of the rewinds among them. */
final class FaultInjector {
    /** How long a newcomer has to carry the counters back to their old values. */
    private static final Duration HIDING_LIMIT = Duration.ofSeconds(30);

    /** Lasts a node for about ten seconds, so it still holds lost ids when it can poll again. */
    private static final long IDS_IN_MEMORY = 4_000_000;

    /** How far a burst carries each counter. */
    private static final long BURST = 4_000_000;

    /** A node that has reserved this many ids is near its full demand. */
    private static final long WARM = 16_000_000;

    private static final int MOST_LAZY_CRASHES = 10;

    private final List<Server> servers;
    private final Fleet fleet;
    private final List<Rewind> rewinds = new ArrayList<>();
    private final Path directory;
    private int hiddenRewinds;
    private int crashesWithLosses;

    FaultInjector(List<Server> servers, Fleet fleet, Path directory) {
        this.directory = directory;
        this.servers = servers;
        this.fleet = fleet;
    }

    List<Rewind> rewinds() {
        return List.copyOf(rewinds);
    }

    /** How many rewinds no counter showed any more when the owners could first poll. */
    int hiddenRewinds() {
        return hiddenRewinds;
    }

    /** How many crashes with lazy commits lost a confirmed reservation. */
    int crashesWithLosses() {
        return crashesWithLosses;
    }

    /** Returns once the fault is over and every node has recovered. */
    void inject(Fault fault) {
        int store = fleet.storeInUseBy(fault.node());
        Server server = servers.get(store);
        Server.Controls controls = server.controls();
        switch (fault.kind()) {
            case KILL_NODE -> fleet.restart(fault.node());
            case KILL_SERVER -> outage(fault, controls.kill(), controls.restart());
            case KILL_LAZY_SERVER -> killLazyServer(fault, store, (JdbcServer) server);
            case FREEZE_SERVER -> outage(fault, controls.freeze(), controls.thaw());
            case CUT -> onProxies(fault, store, Proxy::cut);
            case BLACK_HOLE -> onProxies(fault, store, Proxy::blackHole);
            case LOSE_COMMIT_REPLY -> loseCommitReplies(fault);
            case READ_ONLY -> outage(fault, () -> server.refuseWrites(true), () -> server.refuseWrites(false));
            case DELETE_ROW ->
                lose(fault, store, inPlace(() -> {
                    server.deleteRow(fault.key());
                    return Map.of(fault.key(), 0L);
                }));
            case DROP_TABLE -> dropTable(fault, store);
            case RESTORE_BACKUP -> restoreAfter(() -> {}, fault, store);
            case PG_RESTORE, MYSQL_DUMP -> dumpAndLoad(fault, store, (JdbcServer) server);
            case FAILOVER -> failOver(fault, store);
            case FAILOVER_IN_BURST -> failOverInBurst(fault, store);
            case SWITCH_OVER -> switchOver(fault, store);
        }
        fleet.awaitPolls(store, 1);
        fleet.awaitService();
    }

    private static void outage(Fault fault, Runnable begin, Runnable end) {
        begin.run();
        Waits.pause(fault.length());
        end.run();
    }

    private void onProxies(Fault fault, int store, Consumer<Proxy> trouble) {
        outage(fault, () -> fleet.proxiesTo(store).forEach(trouble), this::healProxies);
    }

    private void healProxies() {
        fleet.proxies().forEach(Proxy::heal);
    }

    /** On every stripe at once, and to reservations and witnesses alike. */
    private void loseCommitReplies(Fault fault) {
        int before = lostReplies();
        outage(
                fault,
                () -> {
                    for (int store = 0; store < servers.size(); store++) {
                        Server server = servers.get(store);
                        for (int slot = 0; slot < Fleet.SIZE; slot++) {
                            String row = slot == fault.node() ? Keys.WITNESS_PREFIX : Node.SHORT_RUNWAY_KEY;
                            fleet.proxiesTo(store)
                                    .get(slot)
                                    .loseReplies((request, reply) ->
                                            request.contains(row) && server.confirmsCommit(request, reply));
                        }
                    }
                    Waits.await("a commit whose reply to lose", () -> lostReplies() > before);
                },
                this::healProxies);
    }

    int lostReplies() {
        return fleet.proxies().mapToInt(Proxy::lostReplies).sum();
    }

    /** A crash just after a flush loses nothing, so it is repeated where a loss is to be expected. */
    private void killLazyServer(Fault fault, int store, JdbcServer server) {
        for (int crash = 1; crash <= MOST_LAZY_CRASHES; crash++) {
            server.commitLazily(true);
            fleet.awaitPolls(store, 1);
            fleet.awaitService();
            Waits.pause(fault.length());
            server.controls().kill().run();
            cutOffOwners(fault, store);
            server.controls().restart().run();
            server.commitLazily(false);
            Map<String, Long> reserved =
                    Node.KEYS.stream().collect(Collectors.toMap(key -> key, key -> fleet.highestReserved(store, key)));
            boolean lost = !Server.reach(server.counters(), reserved);
            letNewcomerReach(reserved, fault, store);
            crashesWithLosses += lost ? 1 : 0;
            if (lost || !server.losesLazyCommits()) {
                return;
            }
        }
    }

    private void dropTable(Fault fault, int store) {
        Server server = servers.get(store);
        if (servers.size() > 1) {
            // A stripe that has lost its place in the set stays out of use until an operator restores it.
            restoreAfter(() -> outage(fault, server::dropTable, () -> {}), fault, store);
        } else {
            lose(fault, store, inPlace(() -> {
                server.dropTable();
                return Node.KEYS.stream().collect(Collectors.toMap(key -> key, key -> 0L));
            }));
        }
    }

    private void restoreAfter(Runnable accident, Fault fault, int store) {
        Server server = servers.get(store);
        Map<String, Long> backup = server.backUp();
        returnToCopy(fault, store, inPlace(() -> {
            accident.run();
            server.restore();
            return backup;
        }));
    }

    /** The dump makes the table anew, which any process can see. So it excuses no duplicate. */
    private void dumpAndLoad(Fault fault, int store, JdbcServer server) {
        awaitSteadyDemand();
        Consumer<TestDatabase> dump = server.dump(directory.resolve("counters.dump"));
        Map<String, Long> dumped = server.countersIn(dump);
        returnToCopy(fault, store, new Loss(false, () -> {
            server.load(dump, !fault.newcomer());
            return dumped;
        }));
    }

    /**
     * A leap is sized by the demand that the surviving copy has seen. New nodes multiply their segments within seconds,
     * so a copy from before that could lose more ids than idgen promises to cover.
     */
    private void awaitSteadyDemand() {
        for (int slot = 0; slot < Fleet.SIZE; slot++) {
            fleet.awaitReserved(slot, Node.DEFAULT_RUNWAY_KEY, WARM);
        }
    }

    private void failOver(Fault fault, int store) {
        awaitSteadyDemand();
        Server server = servers.get(store);
        try (Proxy replication = server.startReplica()) {
            replication.blackHole();
            returnToCopy(fault, store, new Loss(false, () -> crashAndPromote(server)));
        }
    }

    /** The node that drew the burst ends with the primary, and a new one is the first to reserve from the replica. */
    private void failOverInBurst(Fault fault, int store) {
        Server server = servers.get(store);
        try (Proxy replication = server.startReplica()) {
            replication.blackHole();
            Map<String, Long> goals = new HashMap<>(server.counters());
            goals.replaceAll((key, counter) -> counter + BURST);
            fleet.kill(fault.node());
            startOnlyOn(store, fault.node(), goals);
            Waits.await("the burst", () -> Server.reach(server.counters(), goals));
            Map<String, Long> old = server.counters();
            cutOffOwners(fault, store);
            crashAndPromote(server);
            letNewcomerReach(old, fault, store);
        }
    }

    private static Map<String, Long> crashAndPromote(Server server) {
        server.controls().kill().run();
        server.promoteReplica().stop().run();
        return server.counters();
    }

    /** Open connections stay with the old primary, which accepts writes until the nodes have left it by themselves. */
    private void switchOver(Fault fault, int store) {
        Server server = servers.get(store);
        try (Proxy replication = server.startReplica()) {
            Server.OldPrimary old = server.promoteReplica();
            try {
                if (fault.newcomer()) {
                    fleet.restart(fault.node());
                }
                Waits.pause(fault.length());
                Waits.await(
                        "every node to leave the old primary",
                        () -> fleet.proxiesTo(store).stream().noneMatch(proxy -> proxy.isConnectedTo(old.port())));
            } finally {
                old.stop().run();
            }
        }
    }

    /** Lets the nodes reserve more, and then returns to a copy that was taken just before this call. */
    private void returnToCopy(Fault fault, int store, Loss loss) {
        // After a poll, every node that has used the store remembers a later state than the copy's.
        fleet.awaitPolls(store, 1);
        fleet.awaitService();
        if (fault.newcomer()) {
            loseUnseen(fault, store, loss);
        } else {
            lose(fault, store, loss);
        }
    }

    /** With a newcomer, the owners of the lost reservations issue from memory while it reserves the same ids. */
    private void lose(Fault fault, int store, Loss loss) {
        if (fault.newcomer()) {
            cutOffOwners(fault, store);
        }
        lose(store, loss, survived -> {
            if (fault.newcomer()) {
                fleet.proxiesTo(store).get(fault.node()).heal();
                outage(fault, () -> fleet.replace(fault.node(), Map.of()), this::healProxies);
            }
        });
    }

    /** No counter shows this loss: the newcomer has carried them all back up before an owner can poll. */
    private void loseUnseen(Fault fault, int store, Loss loss) {
        // The older nodes may issue for minutes from ids that the copy covers. All of this one's are about to be lost.
        int owner = (fault.node() + 1) % Fleet.SIZE;
        fleet.restart(owner);
        fleet.awaitReserved(owner, Node.DEFAULT_RUNWAY_KEY, IDS_IN_MEMORY);
        cutOffOwners(fault, store);
        Map<String, Long> old = servers.get(store).counters();
        lose(store, loss, survived -> {
            if (letNewcomerReach(old, fault, store) && !Server.reach(survived, old)) {
                hiddenRewinds++;
            }
        });
    }

    /** Also frees a slot for the newcomer. */
    private void cutOffOwners(Fault fault, int store) {
        fleet.kill(fault.node());
        fleet.proxiesTo(store).forEach(Proxy::cut);
    }

    /** A new node has the store to itself until the counters are at their old values. Returns whether they got there. */
    private boolean letNewcomerReach(Map<String, Long> old, Fault fault, int store) {
        startOnlyOn(store, fault.node(), old);
        boolean reached = Waits.holdsWithin(
                HIDING_LIMIT, () -> Server.reach(servers.get(store).counters(), old));
        healProxies();
        return reached;
    }

    /** Starts a node that can reach no other stripe. */
    private void startOnlyOn(int store, int slot, Map<String, Long> burstTo) {
        fleet.proxiesOf(slot).forEach(Proxy::cut);
        fleet.proxiesOf(slot).get(store).heal();
        fleet.replace(slot, burstTo);
    }

    /** @param aftermath takes the counters that survived, and ends with every node able to reach the store */
    private void lose(int store, Loss loss, Consumer<Map<String, Long>> aftermath) {
        long began = System.nanoTime();
        Map<String, Long> survived = loss.cause().get();
        long ended = System.nanoTime();
        aftermath.accept(survived);
        if (loss.inPlace()) {
            rewinds.add(new Rewind(store, survived, began, ended, System.nanoTime()));
        }
        // No other fault comes while a duplicate could still be excused.
        fleet.awaitPolls(store, DuplicateRules.POLLS_TO_REPAIR);
    }

    private static Loss inPlace(Supplier<Map<String, Long>> cause) {
        return new Loss(true, cause);
    }

    /**
     * A way to lose committed changes.
     *
     * @param inPlace whether the same server carries on with no sign of the loss, which alone can excuse a duplicate
     * @param cause returns the counters that survived
     */
    private record Loss(boolean inPlace, Supplier<Map<String, Long>> cause) {}
}
