package dev.idgen.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RaiseAllTest extends OnH2 {
    @Test
    void showsEveryKeyAndThenRaisesThemAll() {
        database.execute("create table key0 (id int primary key)");
        for (int i = 0; i < 12; i++) {
            firstId(table(USUAL), "key" + i);
        }
        var before = contentsOf(USUAL);

        String plan = run("raise-all 1,000,000 --dry-run", USUAL).succeeded();
        assertThat(plan)
                .containsPattern("key0 +1000 +1001000 +0.0% of its column")
                .containsPattern("key11 +1000 +1001000 +has no table");
        assertThat(run("raise-all 1,000,000", USUAL).refused()).contains("--yes");
        assertThat(contentsOf(USUAL)).isEqualTo(before);

        assertThat(run("raise-all 1,000,000 --yes", USUAL).succeeded()).startsWith(plan);
        for (int i = 0; i < 12; i++) {
            assertThat(firstId(table(USUAL), "key" + i)).isEqualTo(1_001_001);
        }
    }

    @Test
    void aNarrowColumnStopsAllUntilItsKeyHasAMarginOfItsOwn() {
        database.execute("create table roles_0 (id smallint primary key)");
        for (String key : new String[] {"orders", "roles", "inv-2026-", "inv-2025-"}) {
            firstId(table(USUAL), key);
        }
        var before = contentsOf(USUAL);
        String command = "raise-all 50000 --yes --key roles_*=roles";

        assertThat(run(command, USUAL).refused()).contains("ends at 32767", "--for 'roles=MARGIN'");
        assertThat(contentsOf(USUAL)).isEqualTo(before);

        run(command + " --for Roles=100 --for inv-2025-=0 --for INV-*=500", USUAL)
                .succeeded();
        assertThat(firstId(table(USUAL), "orders")).isEqualTo(51_001);
        assertThat(firstId(table(USUAL), "roles")).isEqualTo(1101);
        assertThat(firstId(table(USUAL), "inv-2026-")).isEqualTo(1501);
        assertThat(firstId(table(USUAL), "inv-2025-")).isEqualTo(1001);
    }

    @Test
    void raisesEveryStripeOnceFromTheHighest() {
        formSet("even", "odd");
        firstId(table("odd"), "orders");
        String command = "raise-all 10000 --yes --database " + url;
        assertThat(run(command, "odd").refused()).contains("List them all");

        run(command, "even", "odd").succeeded();

        assertThat(firstId(table("even"), "orders")).isEqualTo(12_000);
        assertThat(firstId(table("odd"), "orders")).isEqualTo(12_001);
    }

    @Test
    void aKeyThatLeavesItsHoleGivesNoIdsOfTheOldWriters() {
        firstId(table(USUAL), "orders");
        putCeiling(table(USUAL), "orders", 0, 5000);

        assertThat(run("raise-all 10000 --yes", USUAL).succeeded()).contains("fills its hole");

        assertThatThrownBy(() -> firstId(table(USUAL), "orders")).hasMessageContaining("takeover start orders");
    }

    @ParameterizedTest
    @CsvSource({
        "9223372036854775807, no ids",
        "1.000, whole number",
        "5 --for orders=many, whole number",
        "5 --for ordres=1, applies to no counter"
    })
    void refusesBadInput(String arguments, String reason) {
        firstId(table(USUAL), "orders");
        var before = contentsOf(USUAL);

        assertThat(run("raise-all " + arguments + " --yes", USUAL).refused()).contains(reason);

        assertThat(contentsOf(USUAL)).isEqualTo(before);
    }
}
