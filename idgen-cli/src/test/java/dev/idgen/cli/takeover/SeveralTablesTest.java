package dev.idgen.cli.takeover;

import static dev.idgen.testing.Engine.MARIADB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.cli.Cli;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.testing.FullTier;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each step names {@code items} and {@code quiet} after {@code orders}. */
@FullTier
class SeveralTablesTest extends WithOrders {
    private Operator all;

    @BeforeEach
    void createTables() {
        createOrders(MARIADB);
        database.execute(
                "create table items (id int auto_increment primary key)",
                "create table quiet (id int auto_increment primary key)");
        all = new Operator(database, "items", "quiet");
    }

    @Test
    void aMistakeOrADryRunChangesNoTable() {
        assertThat(all.run("start", "--yes", "itmes").refused()).contains("no table \"itmes\"");
        assertThat(all.run("start", "--yes", "--key=shared").refused()).contains("one table");
        assertThat(all.run("start", "--yes", "items").refused()).contains("Two of the tables");
        assertThat(all.run("start", "--dry-run").succeeded()).contains("\"orders\"", "\"items\"", "\"quiet\"");

        assertThat(operator.ceiling()).isEqualTo(Ceiling.NONE);
        assertThat(all.run("status").refused()).contains("orders: The takeover has not", "quiet: The takeover has not");
    }

    @Test
    void aQuietTableKeepsAllOpenUntilTheOperatorVouchesForIt() {
        Ceiling hole = all.start();
        assertThat(operator.nextIdOf("orders")).isLessThan(hole.upTo());
        assertThat(operator.nextIdOf("items")).isLessThan(hole.upTo());

        assertThat(all.finish().refused())
                .contains("hole of \"quiet\".", "--include-unused")
                .doesNotContain("items");
        assertThat(operator.ceiling()).isEqualTo(hole);

        assertThat(all.run("finish", "--yes", "--watch=1", "--include-unused").succeeded())
                .containsOnlyOnce("No node has taken an id");
        for (String key : List.of("orders", "items", "quiet")) {
            assertThat(operator.nextIdOf(key)).isGreaterThan(hole.upTo());
        }
        assertThat(all.run("status").succeeded()).doesNotContain("overlap");
        Cli.idgen("check", "--strict", "--store", Cli.url(database)).succeeded();
    }

    @Test
    void theRealRunShowsTheDryRunsPlanAndAsksOnce() {
        String plan = all.run("start", "--dry-run").succeeded();

        Cli.Result result = Cli.typing("y\n").run(all.arguments("start"));

        assertThat(result.succeeded()).startsWith(plan);
        assertThat(result.err()).containsOnlyOnce("Go ahead?");
        assertThat(all.run("status").succeeded().split("overlap", -1)).hasSize(4);
    }

    private void assertNothingChanged() {
        assertThat(insertAsOldWriter()).isEqualTo(2);
        assertThat(operator.ceiling()).isEqualTo(Ceiling.NONE);
    }

    @Test
    void aLastTableWithNoRoomChangesNoOther() {
        database.execute("alter table quiet modify id smallint auto_increment");

        assertThat(all.run("start", "--yes").refused()).contains("quiet.id", "Widen the column");

        assertNothingChanged();
    }

    @Test
    void aMyIsamTableGetsARemedyAndHidesNoOther() {
        database.execute("alter table items engine = MyISAM", "insert into items values ()");

        assertThat(all.run("start", "--yes").refused()).contains("items uses MyISAM", "engine = InnoDB", "short stop");
        assertNothingChanged();

        Cli.Result status = all.run("status");
        assertThat(status.out()).contains("orders.id", "quiet.id");
        assertThat(status.refused()).contains("items uses MyISAM", "quiet: The takeover has not");

        assertThat(Cli.idgen("check", "orders", "items", "--store", Cli.url(database))
                        .out())
                .contains(
                        "from MyISAM to InnoDB and run: takeover start items", "database, run: takeover start orders");
    }

    @Test
    void aLastTableThatIsNeverFreeChangesNoOther() throws SQLException {
        try (Connection open = database.connect();
                Statement statement = open.createStatement()) {
            open.setAutoCommit(false);
            statement.execute("select * from quiet");

            assertThat(all.run("start", "--yes", "--try-for=0").refused()).contains("quiet was not free");
        }
        assertNothingChanged();
    }

    @Test
    void aLastTableThatTheUserMayNotAlterChangesNoOther() {
        String user = "no_alter_" + database.name();
        database.execute(
                "create user " + user + " identified by 's3cret'",
                "grant select, insert, update, create on " + database.name() + ".* to " + user,
                "grant alter on orders to " + user,
                "grant alter on items to " + user);
        String url = database.url().split("\\?", 2)[0] + "?user=" + user + "&password=s3cret";

        assertThat(Cli.idgen("takeover", "start", "orders", "items", "quiet", "--yes", "--store", url)
                        .refused())
                .contains("ALTER command denied", "quiet");

        assertNothingChanged();
    }

    @Test
    void aNameThatNeedsQuotesIsNotTakenForItsBeginning() {
        assertThat(operator.run("start", "--yes", "items-2025").refused()).contains("back-quotes");
    }

    @Test
    void anOldWriterOfOneTableKeepsAllOpen() {
        Ceiling hole = all.start();
        operator.nextIdOf("orders");
        operator.nextIdOf("items");

        var finish =
                CompletableFuture.supplyAsync(() -> all.run("finish", "--yes", "--watch", "60", "--include-unused"));
        while (!finish.isDone()) {
            database.execute("insert into items values ()");
        }

        assertThat(finish.join().refused()).containsPattern("still insert into \\S*items");
        assertThat(operator.ceiling()).isEqualTo(hole);
    }
}
