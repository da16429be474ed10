package dev.idgen.cli.takeover;

import dev.idgen.IdAllocator;
import dev.idgen.cli.Cli;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the steps for the table {@code orders}, whose counters are in the same database. */
record Operator(TestDatabase database, List<String> common) {
    Operator(TestDatabase database, String... common) {
        this(database, List.of(common));
    }

    Cli.Result run(String step, String... options) {
        return Cli.idgen(arguments(step, options));
    }

    /** Leaves the step waiting at its question until {@code meanwhile} has happened. */
    Cli.Result runAfter(Runnable meanwhile, String step, String... options) {
        return Cli.agreeingAfter(meanwhile, arguments(step, options));
    }

    String[] arguments(String step, String... options) {
        List<String> args = new ArrayList<>(List.of("takeover", step, "orders", "--store", Cli.url(database)));
        args.addAll(common);
        args.addAll(List.of(options));
        return args.toArray(String[]::new);
    }

    Ceiling start(String... options) {
        run("start", Stream.concat(Stream.of("--yes"), Stream.of(options)).toArray(String[]::new))
                .succeeded();
        return ceiling();
    }

    Cli.Result finish() {
        return run("finish", "--yes", "--watch", "1");
    }

    Ceiling ceiling() {
        return ceilingIn(database);
    }

    static Ceiling ceilingIn(TestDatabase counters) {
        return ceilingIn(counters, "orders");
    }

    static Ceiling ceilingIn(TestDatabase counters, String key) {
        try (JdbcSegmentStore store = JdbcSegmentStore.create(counters.unpooled())) {
            String name = Ceiling.nameFor(key);
            return Ceiling.parse(store.read(Set.of(name)).get(name));
        }
    }

    /** The first id of a node that starts now. */
    long nextId() {
        return nextIdOf("orders");
    }

    long nextIdOf(String key) {
        try (IdAllocator node = IdAllocator.create(JdbcSegmentStore.create(database.unpooled()))) {
            return node.sequence(key).next();
        }
    }

    void useUp(Ceiling hole, int percent) {
        try (IdAllocator node = IdAllocator.create(JdbcSegmentStore.create(database.unpooled()))) {
            node.sequence("orders").skipPast(hole.above() + Holes.size(hole) / 100 * percent);
        }
    }
}
