package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.SegmentStore.Server;
import dev.idgen.internal.access.SequenceInternals;
import dev.idgen.internal.rewind.DemandRecord;
import dev.idgen.internal.source.Ceiling;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A leap covers what its key may have lost, and costs no more than the key can afford. */
class LeapSizeTest extends OnH2 {
    private static final long INT = Integer.MAX_VALUE;
    private static final long UNDECLARED = 0;

    private final MovableClock clock = new MovableClock();
    private Server server = new Server("server", "run", Duration.ZERO);
    private int changes;

    private void newServer() {
        server = new Server("server " + ++changes, "run", Duration.ZERO);
    }

    private IdAllocator process(UnaryOperator<IdAllocator.Builder> settings) {
        FaultyStore store = new FaultyStore(connect());
        store.answerAs(server);
        return node(store, b -> settings.apply(b.clock(clock)));
    }

    private IdAllocator process() {
        return process(b -> b);
    }

    private static IdSequence key(IdAllocator node, long column) {
        IdSequence sequence = node.sequence("k");
        if (column != UNDECLARED) {
            SequenceInternals.of(sequence).fitTo(column);
        }
        return sequence;
    }

    private static long drawSingly(IdSequence sequence, int ids) {
        long last = 0;
        for (int i = 0; i < ids; i++) {
            last = sequence.next();
        }
        return last;
    }

    /** Draws from a process that leaves no memory behind, and returns the last id. */
    private long job(long column, int ids) {
        try (IdAllocator node = process()) {
            return drawSingly(key(node, column), ids);
        }
    }

    /** The cluster is off for all but a moment of each day, so the whole day looks like a backup's age. */
    @ParameterizedTest
    @CsvSource({"2147483647, 1000, 536870911", "0, 1000, 536870911", "32767, 10, 16383"})
    void aYearWithANewServerEachNightLeavesMostOfTheRange(long column, int idsPerDay, long most) {
        for (int day = 0; day < 365; day++) {
            job(column, idsPerDay);
            clock.advance(Duration.ofDays(1));
            newServer();
        }

        assertThat(counter("k").top()).isLessThan(most);
        assertThat(backup()).as("rows, which must not pile up").hasSizeLessThan(10);
    }

    @ParameterizedTest
    @CsvSource({"2147483647, 110000000", "32767, 2000"})
    void aHundredChangesOfServerTakeAFewPercent(long column, long most) {
        for (int change = 0; change < 100; change++) {
            job(column, 1);
            newServer();
        }

        assertThat(counter("k").top()).isLessThan(most);
        clock.advance(Duration.ofDays(2));
        job(column, 1);
        assertThat(backup()).as("rows, which must not pile up").hasSizeLessThan(10);
    }

    /** Each node has issued enough before to be allowed a large segment, and the burst reaches one after the other. */
    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aQuietIntCoversABurstThatAFailoverLoses(int nodes) {
        List<IdAllocator> fleet = Stream.generate(this::process).limit(nodes).toList();
        List<IdSequence> sequences = fleet.stream().map(node -> key(node, INT)).toList();
        for (int day = 0; day < 60; day++) {
            sequences.forEach(sequence -> sequence.next(1000));
            clock.advance(Duration.ofDays(1));
        }
        sequences.forEach(IdSequence::next);
        Map<String, Counter> replicated = backup();
        long lost = 0;
        for (IdSequence sequence : sequences) {
            lost = Math.max(lost, drawSingly(sequence, 100_000 / nodes));
        }
        fleet.forEach(IdAllocator::close);
        restore(replicated);
        newServer();

        assertThat(job(INT, 1)).isGreaterThan(lost).isLessThan(2_000_000);
    }

    @ParameterizedTest
    @CsvSource({"2147483647, 10", "2147483647, 1440", "0, 1440"})
    void aBusyIntCoversADayOldBackup(long column, int minutesBeforeBackup) {
        Map<String, Counter> backup = Map.of();
        long lost = 0;
        try (IdAllocator node = process()) {
            IdSequence sequence = key(node, column);
            for (int minute = 0; minute < minutesBeforeBackup + 1440; minute += 5) {
                backup = minute == minutesBeforeBackup ? backup() : backup;
                clock.advance(Duration.ofMinutes(5));
                lost = sequence.next(30_000)[29_999];
            }
        }
        restore(backup);
        newServer();

        assertThat(job(column, 1)).isBetween(lost + 1, lost + INT / (column == UNDECLARED ? 16 : 32));
    }

    @Test
    void anUndeclaredKeyCoversABigintsBurstInItsFirstFourFailovers() {
        job(UNDECLARED, 1);
        for (int failover = 0; failover < 4; failover++) {
            Map<String, Counter> replicated = backup();
            long lost = job(UNDECLARED, 3_000_000);
            restore(replicated);
            newServer();

            assertThat(job(UNDECLARED, 1)).isGreaterThan(lost);
        }
        long before = counter("k").top();
        newServer();

        assertThat(job(UNDECLARED, 1) - before).isBetween(1L << 20, 1L << 21);
    }

    @Test
    void aKeyThatIsLimitedToAnIntIsThriftyFromItsFirstLeap() {
        job(UNDECLARED, 1);
        newServer();
        IdSequence limited = key(process(), UNDECLARED);
        limited.limitTo(INT);

        assertThat(limited.next()).isBetween(1L << 20, 1L << 21);
    }

    @Test
    void aBurstIsForgottenAfterSomeWeeks() {
        job(INT, 1_000_000);
        for (int day = 0; day < 30; day++) {
            clock.advance(Duration.ofDays(1));
            job(INT, 1);
        }
        long before = counter("k").top();
        clock.advance(Duration.ofDays(1));
        newServer();

        assertThat(job(INT, 1) - before).isBetween(1L << 20, 1_300_000L);
    }

    @Test
    void aStartValueAndARaisedCounterAreNoDemand() {
        IdAllocator node = process();
        key(node, INT).startAbove(100_000_000);
        key(node, INT).next();
        node.close();
        database.execute("update idgen_segment set max_id = 500000000 where name = 'k'");
        clock.advance(Duration.ofDays(7));
        job(INT, 1);
        clock.advance(Duration.ofDays(1));
        newServer();

        assertThat(job(INT, 1)).isBetween(501_000_000L, 502_000_000L);
    }

    @Test
    void aCounterFromAnOlderReleaseLeapsGenerouslyOnce() {
        job(INT, 10_000);
        database.execute("delete from idgen_segment where name = '" + DemandRecord.nameFor("k") + "'");

        newServer();
        long first = job(INT, 1);
        newServer();

        assertThat(first).isGreaterThan(1 << 24);
        assertThat(job(INT, 1) - first).isBetween(1L << 20, 1_100_000L);
    }

    @Test
    void keysThatAreQuietOrWideGetNoRecordOfTheirDemand() {
        IdAllocator node = process();
        key(node, Long.MAX_VALUE).next(100_000);
        node.sequence("quiet").next(10);

        assertThat(backup().keySet()).noneMatch(name -> name.startsWith("idgen:demand:"));
    }

    @Test
    void aBigintLeapsFurtherTheOlderItsBackupIs() {
        long before = job(Long.MAX_VALUE, 1);
        clock.advance(Duration.ofDays(1));
        newServer();
        long afterADay = job(Long.MAX_VALUE, 1);
        clock.advance(Duration.ofDays(400));
        newServer();

        assertThat(afterADay - before - (1 << 24)).isBetween(345_600_000L, 350_000_000L);
        assertThat(job(Long.MAX_VALUE, 1) - afterADay).isBetween((1L << 24) + (1 << 29), (1L << 25) + (1 << 29));
    }

    @Test
    void twelveRestartsWithLazyCommitsSpareATinyintAndAnUnusedInt() {
        List<Long> ids = new ArrayList<>();
        for (int run = 0; run <= 12; run++) {
            server = new Server("server", "run " + run, Duration.ofSeconds(2));
            ids.add(job(Byte.MAX_VALUE, 1));
        }
        IdSequence unused = process().sequence("unused");
        SequenceInternals.of(unused).fitTo(INT);

        assertThat(ids).doesNotHaveDuplicates().allMatch(id -> id < 50);
        assertThat(unused.next()).isLessThan(INT / 100);
    }

    @Test
    void aSmallintSurvivesTestsThatTruncateTheCounters() {
        IdSequence sequence = key(process(), Short.MAX_VALUE);
        List<Long> ids = new ArrayList<>();
        for (int test = 0; test < 200; test++) {
            ids.add(sequence.next(20)[19]);
            database.execute("truncate table idgen_segment");
        }

        assertThat(ids).isSorted().doesNotHaveDuplicates().allMatch(id -> id < Short.MAX_VALUE / 3);
    }

    @Test
    void aSmallintStaysAboveWhatARunningNodeKnows() {
        job(Short.MAX_VALUE, 1);
        Map<String, Counter> replicated = backup();
        FaultyStore link = new FaultyStore(connect());
        link.answerAs(server);
        IdSequence running = key(node(link, b -> b.checkInterval(Duration.ofMillis(20))), Short.MAX_VALUE);
        long lost = running.next(500)[499];
        link.holdReads();
        restore(replicated);
        newServer();
        link.answerAs(server);
        link.releaseReads();

        eventually(() -> running.stats().rewinds() > 0);

        assertThat(job(Short.MAX_VALUE, 1)).isBetween(lost + 1, lost + 100);
    }

    @Test
    void aSmallHoleCoversWhatAFailoverLoses() {
        store().getAndUpdate(Ceiling.nameFor("k"), stored -> new Ceiling(0, 1_000_000).replacing(stored, "k"));
        job(INT, 1);
        Map<String, Counter> replicated = backup();
        long lost = job(INT, 20_000);
        restore(replicated);
        newServer();

        assertThat(job(INT, 1)).isBetween(lost + 1, 200_000L);
    }

    @Test
    void aDaysBusinessNumbersNeedNotBeThrifty() {
        IdFormat format = IdFormat.of("INV-{yyyyMMdd}-{000000}", ZoneOffset.UTC)
                .withClock(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
        try (IdAllocator node = process()) {
            node.formatted(format).next();
        }
        newServer();

        assertThat(process().formatted(format).next()).startsWith("INV-19700101-015");
    }
}
