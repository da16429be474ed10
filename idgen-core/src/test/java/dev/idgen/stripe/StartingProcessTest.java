package dev.idgen.stripe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.idgen.Concurrently;
import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.StoreSetupException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What a starting process makes of stores that are out of date or silent. */
class StartingProcessTest extends StripeFixture {
    /** Scales the first store out to three, and then takes it back to just before its key was moved. */
    private void restoreFromTheMiddleOfAScaleOut() {
        a.getAndUpdate("k", row -> new Counter(1000, 0, 1, 1, 0, 0, ""));
        Map<String, Counter> backup = new HashMap<>();
        Wire watched = new Wire(a).beforeChange(name -> {
            if (name.equals("k") && backup.isEmpty()) {
                backup.putAll(a.readAll());
            }
        });
        striped(watched, b, c).scaleOut();
        restore(a, backup);
    }

    @Test
    void aBackupFromTheMiddleOfAScaleOutIsRefused() {
        restoreFromTheMiddleOfAScaleOut();
        StripedSegmentStore set = striped(a, b, c);
        set.stripes().get(1).check();

        assertThatThrownBy(() -> set.stripes().get(0).getAndUpdate("k", row -> row.raisedTo(2000)))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContainingAll("[0] ids_a", "during a scale-out", "\"k\"");
        assertThat(row(a, "k").maxId()).isEqualTo(1000);
    }

    @Test
    void aStripeThatMissedOnlyTheLastWriteOfAScaleOutIsUsed() {
        a.getAndUpdate("k", row -> new Counter(1000, 0, 1, 1, 0, 0, ""));
        Wire dying = new Wire(c).beforeChange(name -> {
            Counter record = row(b, "idgen:stripe");
            if (record != null && record.stride() == 3) {
                ScaleOutTest.DEATH.run();
            }
        });
        assertThatThrownBy(striped(a, b, dying)::scaleOut).hasMessage("died");
        StripedSegmentStore set = striped(a, b, c);
        set.stripes().get(0).check();

        assertThat(set.stripes().get(2).getAndUpdate("k", row -> row).stride()).isEqualTo(3);
    }

    @Test
    void restoredStripesWaitForASilentStoreThatMayBeNewer() {
        striped(a, b).scaleOut();
        Map<String, Counter> ofA = a.readAll();
        Map<String, Counter> ofB = b.readAll();
        striped(a, b, c).scaleOut();
        restore(a, ofA);
        restore(b, ofB);
        Wire silent = new Wire(c).cut();
        IdAllocator node = nodeOn(a, b, silent);

        CompletableFuture<long[]> draw =
                Concurrently.start(() -> node.sequence("k").next(3));

        awaitRefusal(node, 0, "not used until the others answer: [2] ids_c");
        assertThat(draw).isNotDone();
        silent.mend();
        assertThat(draw.join()).containsExactly(2, 5, 8);
    }

    @Test
    void anEmptyStoreListedEarlyDoesNotMakeADeadStripeLookNewer() {
        striped(a, b, c).scaleOut();

        striped(a, b, new Wire(c).cut(), d).check();

        assertThat(nodeOn(a, b, new Wire(c).cut(), d).sequence("k").next()).isIn(1L, 3L);
    }

    @Test
    void idsHeldFromAStripeThatIsLaterRefusedAreDropped() {
        restoreFromTheMiddleOfAScaleOut();
        Wire second = new Wire(b).cut();
        IdAllocator node = nodeOn(a, second, new Wire(c).cut());
        IdSequence sequence = node.sequence("k");
        assertThat(sequence.next()).isEqualTo(1001);

        second.mend();

        awaitRefusal(node, 0, "during a scale-out");
        await().atMost(PATIENT).until(() -> sequence.stats().held() == 0);
        assertThat(LongStream.of(sequence.next(100))).allMatch(id -> id % 3 == 1);
    }

    @Test
    void idsHeldFromAStripeThatHasACopyAreDropped() {
        striped(a, b).scaleOut();
        restore(d, a.readAll());
        Wire original = new Wire(a).cut();
        IdSequence sequence = nodeOn(original, d).sequence("k");
        sequence.next();

        original.mend();

        await().atMost(PATIENT).until(() -> sequence.stats().held() == 0);
        assertThatThrownBy(sequence::next).hasMessageContaining("same place");
    }

    @Test
    void aChangedPasswordDropsNoIds() {
        striped(a, b).scaleOut();
        Wire wire = new Wire(a);
        IdAllocator node = nodeOn(wire, new Wire(b).cut());
        long first = node.sequence("k").next();

        wire.failWith(new StoreSetupException("Access denied.", "Check the password.", null));

        await().atMost(PATIENT).until(() -> node.storeStats().get(0).failures() > 1);
        assertThat(node.sequence("k").next()).isEqualTo(first + 2);
    }
}
