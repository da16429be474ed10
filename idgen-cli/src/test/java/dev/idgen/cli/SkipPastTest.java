package dev.idgen.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SkipPastTest extends OnH2 {
    @BeforeEach
    void useAKey() {
        firstId(table(USUAL), "orders");
    }

    @Test
    void aRunningNodeDropsTheIdsThatItHolds() {
        try (IdAllocator node = IdAllocator.builder(table(USUAL))
                .checkInterval(Duration.ofMillis(50))
                .build()) {
            IdSequence orders = node.sequence("orders");
            orders.next();

            String plan = Cli.typing("Y\r\n")
                    .run("skip-past", " Orders", "3,000,000,000", "--store", url)
                    .succeeded();

            assertThat(plan).contains("\"orders\" is at 2000", "up to 3000000000", "no longer fit an INT", "Done");
            await().until(() -> orders.next() == 3_000_000_001L);
        }
    }

    @Test
    void changesNothingWithoutAYes() {
        var before = contentsOf(USUAL);

        assertThat(run("skip-past orders 5000", USUAL).refused()).contains("--yes");
        assertThat(Cli.typing("\n")
                        .run("skip-past", "orders", "5000", "--store", url)
                        .refused())
                .contains("Nothing was changed");
        Cli.Result dryRun = run("skip-past orders 5000 --dry-run --yes", USUAL);
        assertThat(dryRun.succeeded()).contains("up to 5000").doesNotContain("does not raise");
        assertThat(dryRun.err()).contains("Nothing was changed");
        assertThat(run("skip-past orders 500 --dry-run", USUAL).succeeded()).contains("does not raise the counter");
        assertThat(contentsOf(USUAL)).isEqualTo(before);
    }

    @Test
    void createsAKeyOnlyWhenAsked() {
        assertThat(run("skip-past ordres 5000 --yes", USUAL).refused()).contains("\"ordres\"", "--create");
        assertThat(table(USUAL).readAll()).doesNotContainKey("ordres");

        run("skip-past invoices 5000 --create --yes", USUAL).succeeded();

        assertThat(firstId(table(USUAL), "invoices")).isEqualTo(5001);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "orders -5",
                "orders 1.000",
                "orders 1e6",
                "orders 9223372036854775808",
                "orders 9223372036854775807",
                "orders",
                "idgen:server 5 --create"
            })
    void refusesBadInput(String arguments) {
        var before = contentsOf(USUAL);

        run("skip-past " + arguments + " --yes", USUAL).refused();

        assertThat(contentsOf(USUAL)).isEqualTo(before);
    }

    @Test
    void staysBelowACeiling() {
        putCeiling(table(USUAL), "orders", 0, 10_000);

        assertThat(run("skip-past orders 20000 --yes", USUAL).refused()).contains("takeover", "10000");
        run("skip-past orders 5000 --yes", USUAL).succeeded();

        assertThat(firstId(table(USUAL), "orders")).isEqualTo(5001);
    }

    @Test
    void leavesAnOwedLeapToANodeThatKnowsTheRange() {
        beginGeneration(table(USUAL));

        run("skip-past orders 2000 --yes", USUAL).succeeded();

        try (IdAllocator node =
                IdAllocator.builder(table(USUAL)).maxValue(Short.MAX_VALUE).build()) {
            assertThat(node.sequence("orders").next()).isBetween(2100L, (long) Short.MAX_VALUE);
        }
    }

    @Test
    void needsEveryStripe() {
        formSet("a", "b");

        assertThat(run("skip-past other 9000 --create --yes", "a").refused()).contains("1 of them is missing");
        run("skip-past other 9000 --yes", "b", "a").succeeded();

        assertThat(firstId(table("a"), "other")).isEqualTo(9002);
        assertThat(firstId(table("b"), "other")).isEqualTo(9001);
    }
}
