package dev.idgen.faults;

import dev.idgen.internal.Keys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Carries out faults, one at a time, and keeps the record of the rewinds among them. */
final class Saboteur {
    private final List<Server> servers;
    private final Fleet fleet;
    private final List<Rewind> rewinds = new ArrayList<>();

    Saboteur(List<Server> servers, Fleet fleet) {
        this.servers = servers;
        this.fleet = fleet;
    }

    List<Rewind> rewinds() {
        return List.copyOf(rewinds);
    }

    /** Returns once the fault is over and every node has recovered. */
    void strike(Fault fault) {
        int store = storeFor(fault);
        Server server = servers.get(store);
        switch (fault.kind()) {
            case KILL_NODE -> {
                fleet.kill(fault.node());
                fleet.replace(fault.node());
            }
            case KILL_SERVER -> outage(fault, server::kill, server::restart);
            case FREEZE_SERVER -> outage(fault, server::freeze, server::thaw);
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
        fleet.awaitService();
        rewind(fault, store, () -> {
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
            fleet.awaitService();
            rewind(fault, store, server::failOver);
        }
    }

    /**
     * With a newcomer this is the hardest case: the owners of the lost reservations keep issuing from memory, while a
     * process that knows nothing of them reserves the same ids and may carry the counter past them.
     */
    private void rewind(Fault fault, int store, Supplier<Map<String, Long>> erase) {
        if (fault.newcomer()) {
            fleet.kill(fault.node());
            fleet.proxiesTo(store).forEach(Proxy::cut);
        }
        long began = System.nanoTime();
        Map<String, Long> survived = erase.get();
        long ended = System.nanoTime();
        if (fault.newcomer()) {
            fleet.proxiesTo(store).get(fault.node()).heal();
            outage(fault, () -> fleet.replace(fault.node()), this::healProxies);
        }
        rewinds.add(new Rewind(store, survived, began, ended, System.nanoTime()));
        // Nothing else strikes while a duplicate could still be within the limits.
        fleet.awaitLooks(store, Limits.LOOKS_TO_REPAIR);
    }
}
