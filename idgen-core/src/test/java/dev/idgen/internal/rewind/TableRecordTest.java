package dev.idgen.internal.rewind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.Counter;
import dev.idgen.SegmentStore.TableCreation;
import dev.idgen.StoreSetupException;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TableRecordTest {
    /** As stored: the member "a" created the table at second 1000, and "b" at second 2000. */
    private static final TableRecord RECORD = parse("idgen-table/1 generation=2 0cc175b9=1000 92eb5ffe=2000");

    private static TableRecord parse(String description) {
        return TableRecord.parse(new Counter(1, 0, 1, 0, 0, 0, description), null);
    }

    private static Optional<TableCreation> table(String member, long second) {
        return Optional.of(new TableCreation(member, Instant.ofEpochSecond(second)));
    }

    /** Last used at second 1500. */
    private static ServerRecord inGeneration(int generation) {
        return new ServerRecord(generation, ServerRecord.BLANK.losses(), 1, 1_500_000, ServerNames.NONE);
    }

    @Test
    void withoutARecordOnlyATableThatIsYoungerThanItsLastUseIsADump() {
        TableRecord missing = TableRecord.parse(null, null);

        TableRecord noticed = missing.on(table("a", 1501), inGeneration(5));

        assertThat(noticed.generation()).isEqualTo(6);
        assertThat(noticed.on(table("a", 1501), inGeneration(6))).isEqualTo(noticed);
        assertThat(missing.on(table("a", 1500), inGeneration(5)).generation()).isZero();
        assertThat(missing.on(table("a", 1501), ServerRecord.BLANK).generation())
                .isZero();
    }

    @Test
    void aYoungerTableAsksForOneMoreGenerationHoweverManyNodesAndMembersSeeIt() {
        TableRecord noticed = RECORD.on(table("b", 3000), inGeneration(5));

        assertThat(noticed.generation()).isEqualTo(6);
        assertThat(noticed.on(table("b", 3000), inGeneration(6))).isEqualTo(noticed);
        assertThat(noticed.on(table("a", 3001), inGeneration(6)).generation()).isEqualTo(6);
    }

    @Test
    void theSameTimeOrAnEarlierOneChangesNothing() {
        assertThat(RECORD.on(table("a", 1000), inGeneration(5))).isEqualTo(RECORD);
        assertThat(RECORD.on(table("b", 1999), inGeneration(5))).isEqualTo(RECORD);
    }

    @Test
    void newMembersCostNoGenerationAndTheOldestAreForgotten() {
        TableRecord record = RECORD;
        for (int member = 0; member < 100; member++) {
            record = record.on(table("container " + member, 5000 + member), inGeneration(5));
        }

        assertThat(record.generation()).isEqualTo(2);
        assertThat(record.members()).hasSize(9);
        assertThat(record.isOlderThan(table("container 99", 6000))).isTrue();
    }

    @Test
    void aRecordOfALaterFormatIsRefused() {
        assertThatThrownBy(() -> parse("idgen-table/2 generation=2"))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("upgrade idgen");
    }
}
