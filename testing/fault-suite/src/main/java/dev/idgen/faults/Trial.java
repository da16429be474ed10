package dev.idgen.faults;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * One target under one schedule, on servers of its own.
 *
 * @param leastIds the nodes draw on after the last fault until they have this many
 * @param allowance how far a call may outlast its timeout because the machine is busy
 * @param wrap lets a test put a broken store in front of the real one
 */
record Trial(
        Target target,
        List<Fault> schedule,
        long seed,
        long leastIds,
        Duration allowance,
        UnaryOperator<Endpoint> wrap) {
    record Result(
            Target target,
            long ids,
            int processes,
            int lostReplies,
            int hiddenRewinds,
            int crashesWithLosses,
            Map<Fault.Kind, Effect> effects,
            Findings findings) {
        Effect effect() {
            return effects.values().stream().reduce(Effect.NONE, Effect::plus);
        }
    }

    /** Leaves the nodes' logs, and one of the faults, in {@code directory}. */
    Result run(Path directory) throws IOException {
        Files.createDirectories(directory);
        List<Server> servers = new ArrayList<>();
        try (PrintWriter log = new PrintWriter(Files.newBufferedWriter(directory.resolve("faults.log")), true)) {
            target.servers().forEach(server -> servers.add(server.get()));
            try (Fleet fleet = new Fleet(servers, directory, seed, wrap)) {
                return run(fleet, new FaultInjector(servers, fleet, directory), log);
            }
        } finally {
            servers.forEach(Server::close);
        }
    }

    private Result run(Fleet fleet, FaultInjector injector, PrintWriter log) {
        Map<Fault.Kind, Effect> effects = new EnumMap<>(Fault.Kind.class);
        fleet.awaitService();
        for (Fault fault : schedule) {
            log.println(System.nanoTime() + " " + fault);
            Effect before = Effect.on(fleet);
            injector.inject(fault);
            Effect effect = Effect.on(fleet).since(before);
            effects.merge(fault.kind(), effect, Effect::plus);
            log.println(System.nanoTime() + "   " + effect);
        }
        injector.rewinds().forEach(log::println);
        // Ids that are issued after the last repair must be judged too.
        do {
            fleet.awaitService();
        } while (fleet.total(timeline -> timeline.stats().issued()) < leastIds);
        List<History> nodes = fleet.stop();
        return new Result(
                target,
                nodes.stream().mapToLong(History::ids).sum(),
                nodes.size(),
                injector.lostReplies(),
                injector.hiddenRewinds(),
                injector.crashesWithLosses(),
                effects,
                Checker.check(nodes, injector.rewinds(), allowance));
    }
}
