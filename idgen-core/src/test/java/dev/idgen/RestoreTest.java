package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Running nodes notice a restore on the same server, and stay out of its way. */
class RestoreTest extends OnH2 {
    private static final Duration OFTEN = Duration.ofMillis(20);
    private static final long ONE_LEAP = 1L << 24;

    private long tables() {
        return database.queryLong("select count(*) from information_schema.tables where table_schema = 'PUBLIC'");
    }

    @Test
    void anIdleNodeSeesAMinuteOldRestoreThatLostNoneOfItsOwnReservations() {
        FaultyStore link = new FaultyStore(connect());
        MovableClock clock = new MovableClock();
        IdAllocator idle = node(link, b -> b.checkInterval(OFTEN).clock(clock));
        idle.sequence("own").next();
        try (IdAllocator job = node()) {
            job.sequence("other").next();
        }
        Map<String, Counter> backup = backup();
        long lost;
        try (IdAllocator job = node()) {
            lost = job.sequence("other").next(5000)[4999];
        }
        clock.advance(Duration.ofMinutes(1));
        link.awaitPolls(3);
        link.holdReads();

        restore(backup);

        assertThat(idle.sequence("other").next()).isGreaterThan(lost);
    }

    @Test
    void aRestoreThatOneNodeHasSeenMovesEveryCounterForProcessesThatStartLater() {
        IdAllocator running = node(b -> b.checkInterval(OFTEN));
        running.sequence("own").next();
        try (IdAllocator job = node()) {
            job.sequence("other").next();
        }

        database.execute("delete from idgen_segment where name like 'idgen:witness:%'");
        eventually(() -> running.storeStats().get(0).rewinds() == 1);

        assertThat(node().sequence("other").next()).isGreaterThan(ONE_LEAP);
    }

    @Test
    void onlyACallerWhoWaitsMakesAVanishedTableAgain() {
        FaultyStore link = new FaultyStore(connect());
        IdSequence sequence = node(link, b -> b.checkInterval(OFTEN)).sequence("k");
        sequence.next();

        database.execute("drop table idgen_segment");
        assertThat(sequence.next(999)).endsWith(1000);
        eventually(() -> sequence.stats().failures() > 1);
        link.awaitPolls(3);

        assertThat(tables()).isZero();
        assertThat(sequence.next()).isGreaterThan(ONE_LEAP);
    }

    @Test
    void aTableThatIsStillEmptyGetsNoRowsAndIsRepairedOnceItIsFilled() {
        FaultyStore link = new FaultyStore(connect());
        IdSequence sequence = node(link, b -> b.checkInterval(OFTEN)).sequence("k");
        sequence.next();
        database.execute("create table dump as select * from idgen_segment");
        sequence.next(5000);
        link.awaitPolls(3);

        database.execute("delete from idgen_segment");
        link.awaitPolls(3);
        assertThat(backup()).isEmpty();
        database.execute("insert into idgen_segment select * from dump");

        eventually(() -> sequence.stats().rewinds() == 1);
        assertThat(sequence.next()).isGreaterThan(ONE_LEAP);
    }

    @Test
    void aNodeThatClosesLeavesAnEmptyTableEmpty() {
        try (IdAllocator node = node()) {
            node.sequence("k").next();
            database.execute("delete from idgen_segment");
        }

        assertThat(backup()).isEmpty();
    }

    @Test
    void aNodeThatClosesMakesNoTable() {
        try (IdAllocator node = node()) {
            node.sequence("k").next();
            database.execute("drop table idgen_segment");
        }

        assertThat(tables()).isZero();
    }
}
