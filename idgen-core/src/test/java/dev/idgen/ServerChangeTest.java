package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.SegmentStore.Server;
import dev.idgen.internal.access.SequenceInternals;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The allocator's rule for failovers and restarts. How each store names its server is tested with that store. */
class ServerChangeTest extends OnH2 {
    private static final long ONE_LEAP = 1L << 24;

    /** The leap also grows with the time since the store was last marked as alive. */
    private static final long MARGIN = 1_000_000;

    private static final Duration NEVER = Duration.ofDays(1);
    private static final Duration LAZY = Duration.ofMillis(1);
    private static final Server PRIMARY = new Server("primary", "run 1", Duration.ZERO);
    private static final Server REPLICA = new Server("replica", "run 1", Duration.ZERO);

    private FaultyStore storeOn(Server server) {
        FaultyStore store = new FaultyStore(connect());
        store.answerAs(server);
        return store;
    }

    /** Draws from a process of its own, and returns the last id. */
    private long job(Server server, String key, int ids) {
        try (IdAllocator node = node(storeOn(server), b -> b)) {
            return node.sequence(key).next(ids)[ids - 1];
        }
    }

    @Test
    void aNewProcessLeapsOnAPromotedReplicaAlthoughTheOwnerOfTheLostIdsHasStopped() {
        job(PRIMARY, "k", 1);
        Map<String, Counter> replicated = backup();
        long lost = job(PRIMARY, "k", 20_000);
        long lostOfNewKey = job(PRIMARY, "new", 20_000);
        restore(replicated);

        assertThat(job(REPLICA, "k", 1)).isGreaterThan(lost).isBetween(ONE_LEAP + 1000, ONE_LEAP + MARGIN);
        assertThat(job(REPLICA, "new", 1)).isGreaterThan(lostOfNewKey);
        assertThat(job(REPLICA, "k", 1)).isBetween(ONE_LEAP + 2000, ONE_LEAP + MARGIN);
    }

    @Test
    void aNewProcessLeapsAsFarAsTheCountersEarlierGrowthDemands() {
        IdSequence busy = node(storeOn(PRIMARY), b -> b.step(10_000_000).checkInterval(NEVER))
                .sequence("k");
        SequenceInternals.of(busy).fitTo(Long.MAX_VALUE);
        busy.next();
        busy.startAbove(10_000_000);
        busy.next();

        IdSequence newcomer = node(storeOn(REPLICA), b -> b).sequence("k");
        SequenceInternals.of(newcomer).fitTo(Long.MAX_VALUE);

        assertThat(newcomer.next()).isGreaterThan(160_000_000);
    }

    @Test
    void aRestartOfADurableServerMovesNothing() {
        job(PRIMARY, "k", 1);

        assertThat(job(new Server("primary", "run 2", Duration.ZERO), "k", 1)).isEqualTo(1001);
    }

    @Test
    void aRestartMovesTheCountersIfCommitsWereEverLazyInTheRunBefore() {
        job(PRIMARY, "k", 1);
        assertThat(job(new Server("primary", "run 1", LAZY), "k", 1)).isEqualTo(1001);
        assertThat(job(PRIMARY, "k", 1)).isEqualTo(2001);

        assertThat(job(new Server("primary", "run 2", Duration.ZERO), "k", 1))
                .isBetween(ONE_LEAP + 3000, ONE_LEAP + MARGIN);
        assertThat(job(new Server("primary", "run 3", Duration.ZERO), "k", 1))
                .isBetween(ONE_LEAP + 4000, ONE_LEAP + MARGIN);
    }

    @Test
    void aLeapThatTheNextCrashLosesIsNotMadeAgainToTheSamePlace() {
        job(new Server("primary", "run 1", LAZY), "k", 1);
        Counter flushed = counter("k");
        long lost = job(new Server("primary", "run 2", LAZY), "k", 500);
        store().getAndUpdate("k", current -> flushed);

        assertThat(job(new Server("primary", "run 3", LAZY), "k", 1)).isGreaterThan(lost);
    }

    @Test
    void aReservationDuringWhichTheServerChangedIsNotUsed() {
        FaultyStore store = storeOn(PRIMARY);
        IdSequence sequence = node(store, b -> b.checkInterval(NEVER)).sequence("k");
        sequence.next();
        store.next((name, real) -> {
            store.answerAs(REPLICA);
            return real.get();
        });

        assertThat(sequence.next(1000)[0]).isGreaterThan(ONE_LEAP);
    }

    @Test
    void aLeapFitsTheNarrowestColumn() {
        job(PRIMARY, "k", 1);
        IdSequence sequence = node(storeOn(REPLICA), b -> b).sequence("k");
        SequenceInternals.of(sequence).fitTo(Long.MAX_VALUE);
        SequenceInternals.of(sequence).fitTo(8_388_607);

        assertThat(sequence.next()).isBetween(5000L, 10_000L);
    }

    @Test
    void refusesARecordOfALaterFormat() {
        store().getAndUpdate("idgen:server", current -> new Counter(1, 0, 1, 0, 0, 0, "idgen-server/2 something"));

        assertThatThrownBy(node().sequence("k")::next)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("later idgen");
    }
}
