package dev.idgen.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.stripe.StripedSegmentStore;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScaleOutTest extends OnH2 {
    @BeforeEach
    void useAKey() {
        firstId(table(USUAL), "orders");
    }

    @Test
    void plansAndThenScalesOut() {
        assertThat(run("scale-out --dry-run", USUAL, "added").succeeded())
                .contains("1 -> 2", "residue 1 (new): [1] added", "\"orders\" continues above 1000");
        assertThat(firstId(table(USUAL), "orders")).isEqualTo(1001);

        run("scale-out --yes", USUAL, "added").succeeded();

        assertThat(firstId(table("added"), "orders")).isEqualTo(2001);
        assertThat(run("scale-out --yes", "added", USUAL).succeeded()).contains("already 2", "Keys to move: 0");
    }

    @Test
    void theLibraryReportsEachKeyOnceItHasMoved() {
        firstId(table(USUAL), "items");
        List<String> reported = new ArrayList<>();
        try (StripedSegmentStore stripes = StripedSegmentStore.of(List.of(table(USUAL), table("added")))) {
            stripes.scaleOut(key ->
                    reported.add(key + " " + table("added").readAll().get(key).stride()));
        }

        assertThat(reported).containsExactly("items 2", "orders 2");
    }

    @Test
    void aPlanShowsOnlyTheFirstKeys() {
        database.execute("insert into idgen_segment (name, max_id) select 'k' || x, x from system_range(1, 99)");

        assertThat(run("scale-out --dry-run", USUAL, "added").succeeded()).contains("Keys to move: 100", "and 80 more");
    }

    @Test
    void refusesAWrongList() {
        assertThat(run("scale-out --yes", "typo", "added").refused()).contains("None of these stores is in use");
        assertThat(run("scale-out --yes", USUAL).refused()).contains("the new ones too");
        assertThat(table("added").readAll()).isEmpty();

        assertThat(run("scale-out --yes", USUAL, "added", "added").refused()).contains("listed twice");
        assertThat(firstId(table(USUAL), "orders")).isEqualTo(1001);
    }
}
