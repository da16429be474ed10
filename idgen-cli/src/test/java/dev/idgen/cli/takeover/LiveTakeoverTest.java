package dev.idgen.cli.takeover;

import static dev.idgen.cli.takeover.Writer.awaitIds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.idgen.cli.takeover.Node.IdentityOrder;
import dev.idgen.cli.takeover.Node.PooledOrder;
import dev.idgen.cli.takeover.Node.Row;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The guide from beginning to end, while old nodes, new nodes and a script insert all the time. */
@FullTier
class LiveTakeoverTest {
    private static final Named<IntFunction<Row>> IDENTITY = named("IDENTITY", IdentityOrder::of);
    private static final Named<IntFunction<Row>> POOLED = named("pooled", PooledOrder::of);

    private final List<Writer> everybody = new ArrayList<>();
    private LocalServer server;
    private TestDatabase database;
    private IntFunction<Row> entity;
    private List<Writer> oldWriters = List.of();
    private List<Writer> newWriters = List.of();

    static Stream<Arguments> origins() {
        return Stream.of(
                arguments(Engine.MYSQL, IDENTITY, "int auto_increment"),
                arguments(Engine.MARIADB, IDENTITY, "bigint auto_increment"),
                arguments(Engine.POSTGRESQL, IDENTITY, "int generated always as identity"),
                arguments(Engine.POSTGRESQL, POOLED, "bigint default nextval('orders_seq')"));
    }

    @ParameterizedTest(name = "{0}: {2}, {1}")
    @MethodSource("origins")
    @Timeout(600)
    void noInsertFailsAndNoIdRepeats(Engine engine, IntFunction<Row> entity, String column) throws Exception {
        this.entity = entity;
        server = LocalServer.start(engine);
        database = server.newDatabase();
        if (column.contains("orders_seq")) {
            database.execute("create sequence orders_seq start 1000 increment 50");
        }
        database.execute("create table orders (id " + column + " primary key, writer int not null)");
        Operator operator = new Operator(database);
        deployOldWriters();
        awaitIds(oldWriters, id -> true);

        Ceiling hole = start(operator);
        deployNewNodes();
        awaitOverlap(hole, operator);
        assertThat(operator.run("finish", "--yes").refused()).contains("Old writers still insert");

        restartServer();
        awaitOverlap(hole, operator);

        // The way back before the finish. The second attempt starts with rows above the hole.
        stop(newWriters);
        awaitIds(oldWriters, id -> id > hole.upTo());
        deployNewNodes();
        awaitOverlap(hole, operator);

        operator.useUp(hole, 60);
        Ceiling secondHole = start(operator);
        assertThat(secondHole.above()).isGreaterThan(hole.upTo());
        awaitOverlap(secondHole, operator);

        stop(oldWriters);
        long lastOldId = database.queryLong("select max(id) from orders");
        operator.finish().succeeded();
        awaitIds(newWriters, id -> id > lastOldId);

        // The way back after the finish.
        Ceiling lastHole = start(operator);
        deployOldWriters();
        awaitOverlap(lastHole, operator);
        stop(newWriters);
        awaitIds(oldWriters, id -> id > lastHole.upTo());
        stop(oldWriters);

        assertThat(everybody).flatMap(Writer::failures).isEmpty();
        assertThat(everybody).flatMap(Writer::ids).doesNotHaveDuplicates();
        for (Writer writer : everybody) {
            var rows = new HashSet<>(database.queryLongs("select id from orders where writer = " + writer.number()));
            assertThat(writer.ids()).allMatch(rows::contains, "is the id of one of this writer's rows");
        }
    }

    /** On a loaded machine, these writers can keep the table busy for good. */
    private static Ceiling start(Operator operator) {
        var politely = operator.run("start", "--yes", "--try-for", "2");
        if (politely.exit() == 0) {
            return operator.ceiling();
        }
        assertThat(politely.refused()).contains("--queue");
        return operator.start("--queue");
    }

    private void deployOldWriters() {
        oldWriters = List.of(
                write(Node.hibernate(database, entity, false)),
                write(Node.myBatis(database, false)),
                write(Node.script(database)));
    }

    private void deployNewNodes() {
        newWriters = List.of(write(Node.hibernate(database, entity, true)), write(Node.myBatis(database, true)));
    }

    private Writer write(Node node) {
        Writer writer = new Writer(everybody.size(), node);
        everybody.add(writer);
        return writer;
    }

    private void restartServer() {
        everybody.forEach(Writer::onServerStopping);
        server.restart();
        everybody.forEach(Writer::onServerBack);
    }

    private void awaitOverlap(Ceiling hole, Operator operator) {
        awaitIds(oldWriters, id -> id > hole.upTo());
        awaitIds(newWriters, id -> id > hole.above() && id <= hole.upTo());
        assertThat(operator.run("status").succeeded()).contains("overlap").doesNotContain("none");
    }

    private static void stop(List<Writer> writers) throws Exception {
        for (Writer writer : writers) {
            writer.close();
        }
    }

    @AfterEach
    void stopEverything() throws Exception {
        try (LocalServer running = server) {
            stop(everybody);
        }
    }
}
