package dev.idgen.cli;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A database in which each table is a store. */
abstract class OnH2 {
    static final String USUAL = "idgen_segment";

    final TestDatabase database = Engine.H2.newDatabase();
    final String url = Cli.url(database);

    @AfterEach
    void closeDatabase() {
        database.close();
    }

    SegmentStore table(String name) {
        return JdbcSegmentStore.builder(database.unpooled()).table(name).build();
    }

    /** Forms a set, whose residues follow the order of the names. */
    void formSet(String... tables) {
        firstId(StripedSegmentStore.of(Arrays.stream(tables).map(this::table).toList()), "other");
    }

    String address(String table) {
        return url + " table=" + table;
    }

    /** Runs a command, given as words, with a {@code --store} for each table. */
    Cli.Result run(String command, String... tables) {
        Stream<String> stores = Arrays.stream(tables).flatMap(table -> Stream.of("--store", address(table)));
        return Cli.idgen(
                Stream.concat(Arrays.stream(command.split(" ")), stores).toArray(String[]::new));
    }

    static long firstId(SegmentStore store, String key) {
        try (IdAllocator node = IdAllocator.create(store)) {
            return node.sequence(key).next();
        }
    }

    static void putCeiling(SegmentStore store, String key, long above, long upTo) {
        store.getAndUpdate(Ceiling.nameFor(key), stored -> new Ceiling(above, upTo).replacing(stored, key));
    }

    /** Leaves the store as a node does that has noticed a restore. */
    static void beginGeneration(SegmentStore store) {
        String text = "idgen-server/1 generation=1 before=0 latest=1 span=0 written=1 alive=1 server=- run=-";
        store.getAndUpdate(
                Keys.SERVER, stored -> new Counter(stored == null ? 1 : stored.maxId() + 1, 0, 1, 0, 0, 0, text));
    }

    List<Map<String, Counter>> contentsOf(String... tables) {
        return Arrays.stream(tables).map(name -> table(name).readAll()).toList();
    }
}
