package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.SegmentStore.Server;
import dev.idgen.internal.access.SequenceInternals;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** During a takeover a key counts in the hole below the old generator. */
class CeilingTest extends OnH2 {
    private void write(long above, long upTo) {
        store().getAndUpdate(Ceiling.nameFor("k"), stored -> new Ceiling(above, upTo).replacing(stored, "k"));
    }

    @Test
    void aFullHoleIsRefusedAtOnceAndTheKeyGoesOnWhenTheCeilingIsLifted() {
        write(100, 5000);
        IdAllocator node = node(b -> b.timeout(Duration.ofDays(1)));
        IdSequence sequence = node.sequence("k");
        assertThat(SequenceInternals.of(sequence).ceiling()).isEqualTo(5000);
        assertThat(sequence.next(4900)).startsWith(101).endsWith(5000);
        assertThat(sequence.stats().holeUsed()).hasValue(1);

        assertThatThrownBy(sequence::next)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("takeover");
        assertThat(node.storeStats().get(0).failures()).isZero();

        write(9000, Long.MAX_VALUE);
        eventually(() -> {
            try {
                return sequence.next() == 9001;
            } catch (StoreSetupException fromARefillThatBeganBefore) {
                return false;
            }
        });
        assertThat(sequence.stats().holeUsed()).isEmpty();
        assertThat(SequenceInternals.of(sequence).ceiling()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aCeilingThatIsLiftedDuringAReservationFailsNoCall() {
        write(0, 5000);
        FaultyStore store = new FaultyStore(connect());
        store.next((name, real) -> {
            write(9000, Long.MAX_VALUE);
            node().sequence("k").skipPast(9000);
            return real.get();
        });

        assertThat(node(store, b -> b).sequence("k").next()).isEqualTo(9001);
    }

    @Test
    void nothingMovesTheCounterAboveTheCeiling() {
        write(0, 5000);
        IdSequence sequence = node().sequence("k");
        sequence.next();

        assertThatThrownBy(() -> sequence.skipPast(6000)).hasMessageContaining("takeover");
        assertThatThrownBy(() -> node().sequence("k").skipPast(6000)).hasMessageContaining("takeover");

        assertThat(sequence.next()).isEqualTo(2);
        assertThat(counter("k").top()).isEqualTo(1000);
    }

    @Test
    void aLeapStaysInTheHole() {
        write(0, 10_000_000);
        FaultyStore store = new FaultyStore(connect());
        store.answerAs(new Server("primary", "run", Duration.ZERO));
        IdSequence sequence = node(store, b -> b).sequence("k");
        sequence.next();

        store.answerAs(new Server("replica", "run", Duration.ZERO));

        assertThat(sequence.next(1000)[0]).isBetween(1_250_000L, 1_260_000L);
    }

    @Test
    void aScaleOutTakesTheCeilingToTheNewStripes() {
        write(0, 5000);
        node().sequence("k").next();
        SegmentStore added =
                closing(JdbcSegmentStore.builder(pool).table("added").build());

        StripedSegmentStore.of(List.of(store(), added)).scaleOut();

        assertThat(SequenceInternals.of(node(added, b -> b).sequence("k")).ceiling())
                .isEqualTo(5000);
    }

    private Ceiling stored() {
        return Ceiling.parse(counter(Ceiling.nameFor("k")));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "the first start, 0, 9223372036854775807, 10000, 20000",
        "the start of a second hole, 100, 5000, 10000, 20000",
        "the repair of a hole, 100, 20000, 10000, 20000",
        "the finish, 100, 5000, 10000, 9223372036854775807",
        "the start of the way back, 100, 9223372036854775807, 10000, 20000"
    })
    void aLostStepStopsEveryNodeUntilANewHoleIsOpened(
            String step, long aboveBefore, long upToBefore, long above, long upTo) {
        if (aboveBefore > 0) {
            write(aboveBefore, upToBefore);
        }
        node().sequence("other").next();
        Map<String, Counter> backup = backup();
        write(above, upTo);
        IdSequence running = node(b -> b.checkInterval(Duration.ofMillis(20))).sequence("k");
        long issued = running.next();

        restore(backup);
        eventually(() -> stored().isClosed() && running.stats().held() == 0 && counter("k") != null);

        IdSequence startedLater = node().sequence("k");
        for (IdSequence sequence : List.of(running, startedLater)) {
            assertThatThrownBy(sequence::next)
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContainingAll("a restore or a failover", "idgen takeover start k");
        }
        long top = counter("k").top();
        assertThat(top).isGreaterThan(issued + 1000).isGreaterThanOrEqualTo(stored().upTo());

        write(top + 1, top + 100_000);
        assertThat(startedLater.next()).isBetween(top + 2, top + 100_000);
        Awaitility.await()
                .atMost(PATIENT)
                .ignoreExceptionsInstanceOf(StoreSetupException.class)
                .untilAsserted(() -> assertThat(running.next()).isBetween(top + 2, top + 100_000));
    }

    @ParameterizedTest(name = "finished before the backup: {0}")
    @CsvSource({"true", "false"})
    void aRestoreWithNoHoleOnEitherSideStopsNoNode(boolean finishedBefore) {
        if (finishedBefore) {
            write(100, Long.MAX_VALUE);
        }
        node().sequence("other").next();
        Map<String, Counter> backup = backup();
        write(10_000, Long.MAX_VALUE);
        IdSequence sequence = node().sequence("k");
        sequence.next();

        restore(backup);

        assertThat(sequence.next(5000)).hasSize(5000);
        assertThat(stored().isLifted()).isTrue();
    }

    @Test
    void aRestoreThatKeepsTheHoleStopsNoNode() {
        write(100, 10_000_000);
        IdSequence sequence = node().sequence("k");
        sequence.next();
        Map<String, Counter> backup = backup();
        long issued = sequence.next(5000)[4999];

        restore(backup);

        assertThat(sequence.next(100_000)[99_999]).isBetween(issued, 10_000_000L);
        assertThat(stored()).isEqualTo(new Ceiling(100, 10_000_000));
    }
}
