package dev.idgen.cli.takeover;

import static dev.idgen.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.cli.Cli;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The application draws the ids of all its tables from one sequence, as JHipster does. */
@FullTier
class SharedSequenceTest extends WithOrders {
    private final List<String> others = new ArrayList<>();

    private Operator createTables(Engine engine, int count) {
        createOrders(engine, "bigint default 0");
        List<String> statements = new ArrayList<>(List.of("create sequence ids start with 1050 increment by 50"));
        for (int i = 1; i < count; i++) {
            others.add("t" + i);
            statements.add("create table t" + i + " (id bigint primary key)");
        }
        database.execute(statements.toArray(String[]::new));
        List<String> arguments = new ArrayList<>(others);
        arguments.add("--sequence=ids");
        return new Operator(database, arguments);
    }

    private long draw() {
        return database.queryLong(database.engine() == POSTGRESQL ? "select nextval('ids')" : "select nextval(ids)");
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, 50", "MARIADB, 8"})
    void allTablesGetOneTruePlanThatFitsAnInt(Engine engine, int count) {
        Operator all = createTables(engine, count);
        String plan = all.run("start", "--dry-run").succeeded();

        assertThat(all.run("start", "--yes").succeeded()).startsWith(plan).containsOnlyOnce("setval");

        Ceiling hole = operator.ceiling();
        assertThat(plan).contains(Holes.describe(hole));
        assertThat(others)
                .allSatisfy(
                        table -> assertThat(Operator.ceilingIn(database, table)).isEqualTo(hole));
        assertThat(draw() - 49).isBetween(hole.upTo() + 1, 60_000_000L);

        all.run("finish", "--yes", "--watch=1", "--include-unused").succeeded();
        Cli.idgen("check", "--strict", "--store", Cli.url(database)).succeeded();
    }

    @Test
    void theHoleFitsTheSmallestColumn() {
        Operator all = createTables(POSTGRESQL, 3);
        database.execute("alter table t2 alter id type numeric(6)");
        assertThat(all.run("start", "--yes", "--size=5000000").refused()).contains("t2.id", "--size must be");
        assertThat(draw()).isEqualTo(1050);

        all.start();

        assertThat(draw()).isBetween(operator.ceiling().upTo() + 1, 250_000L);
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, nextval('ids')", "MARIADB, nextval(ids)"})
    void aColumnThatIsNotNamedCanStillDrawFromTheSequence(Engine engine, String draw) {
        database = engine.newDatabase();
        operator = new Operator(database);
        database.execute(
                "create sequence ids cache 1",
                "create table orders (id bigint default " + draw + " primary key)",
                "create table tiny (id smallint default " + draw + ")",
                "create table small (id decimal(6) default " + draw + ", name char(1))");

        assertThat(operator.run("start", "--yes").refused()).contains("tiny.", "same sequence", "Widen the column");
        assertThat(draw()).isEqualTo(1);

        database.execute(engine == POSTGRESQL ? "select setval('ids', 40000)" : "select setval(ids, 40000)");
        Ceiling hole = operator.start();

        database.execute("insert into small (name) values ('a')");
        assertThat(database.queryLong("select id from small")).isGreaterThan(hole.upTo());
    }

    @Test
    void aTableThatIsAddedLaterLeavesTheOpenHolesAlone() {
        Operator all = createTables(POSTGRESQL, 2);
        Ceiling first = operator.start("--sequence=ids");
        long held = draw();

        assertThat(all.run("start", "--yes").succeeded()).containsOnlyOnce("Nothing to do.");

        assertThat(operator.ceiling()).isEqualTo(first);
        Ceiling added = Operator.ceilingIn(database, "t1");
        assertThat(added.above()).isGreaterThan(held + 50);

        database.execute("alter sequence ids restart");
        all.start();
        assertThat(operator.ceiling()).isEqualTo(first);
        assertThat(draw() - 49).isEqualTo(added.upTo() + 1);
    }

    @Test
    void aYesAfterAnotherTableHasMovedTheSequenceChangesNothing() {
        createTables(POSTGRESQL, 2);
        Runnable other =
                () -> Cli.idgen("takeover", "start", "t1", "--sequence=ids", "-y", "--store", Cli.url(database))
                        .succeeded();

        assertThat(operator.runAfter(other, "start", "--sequence=ids", "--size=100000")
                        .refused())
                .contains("have moved on");

        assertThat(operator.ceiling()).isEqualTo(Ceiling.NONE);
        assertThat(draw()).isGreaterThan(Operator.ceilingIn(database, "t1").upTo());
    }

    @Test
    void aSequenceThatTheUserMayNotSetIsRefusedInThePlan() {
        createTables(POSTGRESQL, 1);
        String user = "reader_" + database.name();
        database.execute("create user " + user + " password 's3cret'", "grant select on orders, ids to " + user);
        String url = database.url().split("\\?", 2)[0] + "?user=" + user + "&password=s3cret";

        assertThat(operator.run("start", "--dry-run", "--sequence=ids", "--database", url)
                        .refused())
                .contains("grant update on sequence public.ids");
    }
}
