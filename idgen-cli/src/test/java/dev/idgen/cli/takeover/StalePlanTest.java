package dev.idgen.cli.takeover;

import static dev.idgen.testing.Engine.MARIADB;
import static dev.idgen.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.cli.Cli;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Something changes between a plan and its execution. */
@FullTier
class StalePlanTest extends WithOrders {
    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void aYesAfterAnotherOperatorsLargerHoleChangesNothing(Engine engine) {
        createOrders(engine);

        Cli.Result late = operator.runAfter(() -> operator.start("--size=500000000"), "start", "--size=1000000");

        assertThat(late.refused()).contains("Somebody else");
        Ceiling hole = operator.ceiling();
        assertThat(Holes.size(hole)).isEqualTo(500_000_000);
        assertThat(insertAsOldWriter()).isEqualTo(hole.upTo() + 1);
        assertThat(operator.run("start").succeeded()).startsWith("Nothing to do.");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "MARIADB|alter table orders auto_increment = 90000001",
                "POSTGRESQL|select setval('orders_id_seq', 90000000)"
            })
    void aYesAfterTheGeneratorWasMovedByHandChangesNothing(Engine engine, String move) {
        createOrders(engine);

        assertThat(operator.runAfter(() -> database.execute(move), "start").refused())
                .contains("have moved on");

        assertThat(operator.ceiling()).isEqualTo(Ceiling.NONE);
        assertThat(insertAsOldWriter()).isEqualTo(90_000_001);
    }

    @Test
    void insertsWhileTheQuestionIsOpenDoNotOutdateThePlan() {
        createOrders(MARIADB);

        operator.runAfter(() -> insert(50_000), "start").succeeded();

        assertThat(insertAsOldWriter()).isEqualTo(operator.ceiling().upTo() + 1);
    }

    @Test
    void aYesToAFinishAfterAnotherOperatorsNewHoleChangesNothing() {
        createOrders(POSTGRESQL);
        operator.useUp(operator.start(), 60);

        assertThat(operator.runAfter(operator::start, "finish", "--watch=1").refused())
                .contains("Somebody else");

        assertThat(operator.run("status").succeeded()).contains("overlap");
    }

    @ParameterizedTest
    @CsvSource({
        "MYSQL, int auto_increment",
        "MARIADB, int auto_increment",
        "MARIADB, int default nextval(ids)",
        "POSTGRESQL, int generated always as identity (cache 20)"
    })
    void printedSqlIsHarmlessWhenRunTwiceOrAfterALargerHole(Engine engine, String column) {
        database = engine.newDatabase();
        operator = new Operator(database);
        if (column.contains("nextval")) {
            database.execute("create sequence ids");
        }
        database.execute("create table orders (id " + column + " primary key, writer int)");
        String script =
                operator.run("start", "--sql", "--yes", "--size=2000000").succeeded();
        assertThat(script.contains("-- Run this at a quiet time")).isEqualTo(engine == Engine.MYSQL);

        runAsDba(script);
        long deleted = insertAsOldWriter();
        assertThat(deleted).isGreaterThan(2_000_000);
        database.execute("delete from orders");
        runAsDba(script);
        assertThat(insertAsOldWriter()).isGreaterThan(deleted);

        operator.useUp(operator.start(), 60);
        Ceiling larger = operator.start();
        runAsDba(script);
        assertThat(insertAsOldWriter()).isGreaterThan(larger.upTo());
    }

    @Test
    void aStartDoesNotRunBesideAnotherInTheSameDatabase() throws SQLException {
        createOrders(MARIADB);
        try (Connection other = database.connect();
                Statement statement = other.createStatement()) {
            statement.execute("do get_lock('idgen:" + Keys.hash(database.name()) + "', 0)");

            assertThat(operator.run("start", "--yes").refused()).contains("Somebody else is starting");
        }
        assertThat(insertAsOldWriter()).isEqualTo(2);
    }

    /** A single server has GET_LOCK, so the connection stands in for a cluster's refusal. */
    @ParameterizedTest
    @CsvSource({"1235, true", "1105, true", "2013, false"})
    void onlyARefusalOfUserLocksLetsAStartGoOnWithoutOne(int errorCode, boolean goesOn) throws SQLException {
        createOrders(MARIADB);
        SQLException failure = new SQLException("GET_LOCK has failed", "HY000", errorCode);
        try (Connection real = database.connect()) {
            Connection refusing = (Connection) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, args) -> {
                        if (Arrays.toString(args).contains("get_lock")) {
                            throw failure;
                        }
                        return method.invoke(real, args);
                    });
            TargetDatabase cluster = TargetDatabase.of(SqlRunner.on(refusing, Duration.ZERO));
            TargetDatabase.Name orders = cluster.findTable("orders").orElseThrow();

            assertThat(catchThrowable(() -> cluster.excludeOtherStarts(orders))).isSameAs(goesOn ? null : failure);
        }
    }
}
