package dev.idgen.faults;

import dev.idgen.internal.config.Keys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Carries out faults, one at a time, and keeps the record of the rewinds among them. */
final class Saboteur {
    /** How long a newcomer has to carry the counters back to their old values. */
    private static final Duration HIDING_LIMIT = Duration.ofSeconds(30);

    /** Lasts a node for about ten seconds, so it still holds lost ids when it can look again. */
    private static final long STOCK = 4_000_000;

    private final List<Server> servers;
    private final Fleet fleet;
    private final List<Rewind> rewinds = new ArrayList<>();
    private int hiddenRewinds;

    Saboteur(List<Server> servers, Fleet fleet) {
        this.servers = servers;
        this.fleet = fleet;
    }

    List<Rewind> rewinds() {
        return List.copyOf(rewinds);
    }

    /** How many rewinds no counter showed any more when the owners could first look. */
    int hiddenRewinds() {
        return hiddenRewinds;
    }

    /** Returns once the fault is over and every node has recovered. */
    void strike(Fault fault) {
        int store = storeFor(fault);
        Server server = servers.get(store);
        Server.Controls controls = server.controls();
        switch (fault.kind()) {
            case KILL_NODE -> fleet.restart(fault.node());
            case KILL_SERVER -> outage(fault, controls.kill(), controls.restart());
            case FREEZE_SERVER -> outage(fault, controls.freeze(), controls.thaw());
            case CUT -> onProxies(fault, store, Proxy::cut);
            case BLACK_HOLE -> onProxies(fault, store, Proxy::blackHole);
            case LOSE_COMMIT_REPLY -> loseCommitReplies(fault);
            case READ_ONLY -> outage(fault, () -> server.refuseWrites(true), () -> server.refuseWrites(false));
            case DELETE_ROW ->
                rewind(fault, store, () -> {
                    server.deleteRow(fault.key());
                    return Map.of(fault.key(), 0L);
                });
            case DROP_TABLE -> dropTable(fault, store);
            case RESTORE_BACKUP -> restoreAfter(() -> {}, fault, store);
            case PROMOTE_REPLICA -> promoteReplica(fault, store);
        }
        fleet.awaitLooks(store, 1);
        fleet.awaitService();
    }

    private int storeFor(Fault fault) {
        int store = fleet.storeInUseBy(fault.node());
        while (fault.kind() == Fault.Kind.PROMOTE_REPLICA && !(servers.get(store) instanceof Server.Replicated)) {
            store++;
        }
        return store;
    }

    private static void outage(Fault fault, Runnable begin, Runnable end) {
        begin.run();
        Patience.pause(fault.length());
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
                        for (int seat = 0; seat < Fleet.SIZE; seat++) {
                            String row = seat == fault.node() ? Keys.WITNESS_PREFIX : Node.LEAN_KEY;
                            fleet.proxiesTo(store)
                                    .get(seat)
                                    .loseReplies((request, reply) ->
                                            request.contains(row) && server.confirmsCommit(request, reply));
                        }
                    }
                    Patience.await("a commit whose reply to lose", () -> lostReplies() > before);
                },
                this::healProxies);
    }

    int lostReplies() {
        return fleet.proxies().mapToInt(Proxy::lostReplies).sum();
    }

    private void dropTable(Fault fault, int store) {
        Server server = servers.get(store);
        if (servers.size() > 1) {
            // A stripe that has lost its place in the set stays out of use until an operator restores it.
            restoreAfter(() -> outage(fault, server::dropTable, () -> {}), fault, store);
        } else {
            rewind(fault, store, () -> {
                server.dropTable();
                return Node.KEYS.stream().collect(Collectors.toMap(key -> key, key -> 0L));
            });
        }
    }

    private void restoreAfter(Runnable accident, Fault fault, int store) {
        Server server = servers.get(store);
        Map<String, Long> backup = server.backUp();
        fallBack(fault, store, () -> {
            accident.run();
            server.restore();
            return backup;
        });
    }

    private void promoteReplica(Fault fault, int store) {
        Server.Replicated server = (Server.Replicated) servers.get(store);
        try (Proxy replication = new Proxy(server::port)) {
            server.startReplica(replication.port());
            replication.blackHole();
            fallBack(fault, store, server::failOver);
        }
    }

    /** Lets the nodes reserve more, and then returns to a copy that was taken just before this call. */
    private void fallBack(Fault fault, int store, Supplier<Map<String, Long>> erase) {
        fleet.awaitService();
        if (fault.newcomer()) {
            rewindUnseen(fault, store, erase);
        } else {
            rewind(fault, store, erase);
        }
    }

    /** With a newcomer, the owners of the lost reservations issue from memory while it reserves the same ids. */
    private void rewind(Fault fault, int store, Supplier<Map<String, Long>> erase) {
        if (fault.newcomer()) {
            cutOffOwners(fault, store);
        }
        rewind(store, erase, survived -> {
            if (fault.newcomer()) {
                fleet.proxiesTo(store).get(fault.node()).heal();
                outage(fault, () -> fleet.replace(fault.node(), Map.of()), this::healProxies);
            }
        });
    }

    /** The case that only a witness shows: the newcomer has carried every counter back up before an owner looks. */
    private void rewindUnseen(Fault fault, int store, Supplier<Map<String, Long>> erase) {
        Server server = servers.get(store);
        // The older nodes may issue for minutes from ids that the copy covers. All of this one's are about to be lost.
        int owner = (fault.node() + 1) % Fleet.SIZE;
        fleet.restart(owner);
        fleet.awaitStock(owner, Node.STOCKED_KEY, STOCK);
        cutOffOwners(fault, store);
        Map<String, Long> old = server.counters();
        rewind(store, erase, survived -> {
            // Among stripes, the newcomer must draw from the rewound one.
            fleet.proxiesOf(fault.node()).forEach(Proxy::cut);
            fleet.proxiesOf(fault.node()).get(store).heal();
            fleet.replace(fault.node(), old);
            if (!reach(survived, old) && Patience.holdsWithin(HIDING_LIMIT, () -> reach(server.counters(), old))) {
                hiddenRewinds++;
            }
            healProxies();
        });
    }

    private static boolean reach(Map<String, Long> counters, Map<String, Long> goals) {
        return Node.KEYS.stream().allMatch(key -> counters.getOrDefault(key, 0L) >= goals.getOrDefault(key, 0L));
    }

    /** Also frees a seat for the newcomer. */
    private void cutOffOwners(Fault fault, int store) {
        fleet.kill(fault.node());
        fleet.proxiesTo(store).forEach(Proxy::cut);
    }

    /** @param aftermath takes the counters that survived, and ends with every node able to reach the store */
    private void rewind(int store, Supplier<Map<String, Long>> erase, Consumer<Map<String, Long>> aftermath) {
        long began = System.nanoTime();
        Map<String, Long> survived = erase.get();
        long ended = System.nanoTime();
        aftermath.accept(survived);
        rewinds.add(new Rewind(store, survived, began, ended, System.nanoTime()));
        // Nothing else strikes while a duplicate could still be within the limits.
        fleet.awaitLooks(store, Limits.LOOKS_TO_REPAIR);
    }
}
