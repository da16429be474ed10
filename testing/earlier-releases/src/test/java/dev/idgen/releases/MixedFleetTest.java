package dev.idgen.releases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.idgen.Concurrently;
import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.MovableClock;
import dev.idgen.SegmentStore;
import dev.idgen.StoreFixture;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.ReleasedNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Real nodes of the last release beside today's, as during a rolling upgrade or its rollback. */
@FullTier
class MixedFleetTest extends StoreFixture {
    private static final Duration OFTEN = Duration.ofMillis(100);
    private static final String KEY = "orders";

    /** Above all that a test draws between two leaps, and below any leap of a key with 64 bits. */
    private static final long NO_LEAP = 1 << 19;

    private final List<long[]> draws = new CopyOnWriteArrayList<>();
    private final MovableClock clock = new MovableClock();
    private MovableStore counters;

    enum Version {
        RELEASED,
        CURRENT;

        Version other() {
            return this == RELEASED ? CURRENT : RELEASED;
        }
    }

    private record Node(IntFunction<long[]> ids, LongSupplier rewinds, Runnable stop) {}

    @Override
    protected SegmentStore connect() {
        return counters.currentStore();
    }

    private Node start(Version version) {
        if (version == Version.RELEASED) {
            ReleasedNode node = closing(counters.releasedNode(OFTEN));
            return new Node(count -> node.next(KEY, count), node::rewinds, node::close);
        }
        IdAllocator node = node(builder -> clock.drive(builder).checkInterval(OFTEN));
        return new Node(node.sequence(KEY)::next, () -> node.storeStats().get(0).rewinds(), node::close);
    }

    private long draw(Node node, int count) {
        long[] ids = node.ids.apply(count);
        draws.add(ids);
        return ids[count - 1];
    }

    private void runJob(Version version) {
        Node job = start(version);
        draw(job, 1500);
        job.stop.run();
    }

    @ParameterizedTest
    @CsvSource({"MARIADB, RELEASED", "MARIADB, CURRENT", "POSTGRESQL, RELEASED", "POSTGRESQL, CURRENT"})
    @CsvSource({"REDIS, RELEASED", "REDIS, CURRENT"})
    void nodesOfBothVersionsComeAndGoWithoutALeap(MovableStore.Kind kind, Version first) {
        counters = closing(MovableStore.start(kind));
        runJob(first);
        runJob(first.other());
        List<Node> fleet = List.of(start(first), start(first.other()), start(first), start(first.other()));

        Concurrently.run(fleet.size(), thread -> {
            for (int round = 0; round < 20; round++) {
                draw(fleet.get(thread), 500);
            }
            return null;
        });
        assertThat(fleet).allMatch(node -> node.rewinds.getAsLong() == 0);
        fleet.forEach(node -> node.stop.run());
        runJob(first);

        assertThat(Concurrently.flatten(draws)).doesNotHaveDuplicates().allMatch(id -> id < NO_LEAP);
        assertThat(generation()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void idleNodesMakeNobodyLeap(MovableStore.Kind kind) {
        counters = closing(MovableStore.start(kind));
        Node released = start(Version.RELEASED);
        Node idle = start(Version.CURRENT);
        draw(released, 1);
        draw(idle, 1);

        // An idle node writes by the minute, and the released one must take each of those writes calmly.
        for (int minute = 0; minute < 3; minute++) {
            clock.advance(Duration.ofMinutes(1));
            awaitReleasedPolls();
        }
        draw(released, 5000);
        runJob(Version.RELEASED);
        draw(idle, 5000);

        assertThat(Concurrently.flatten(draws)).doesNotHaveDuplicates().allMatch(id -> id < NO_LEAP);
        assertThat(List.of(released, idle)).allMatch(node -> node.rewinds.getAsLong() == 0);
        assertThat(generation()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"MARIADB, RELEASED", "MARIADB, CURRENT", "POSTGRESQL, RELEASED", "POSTGRESQL, CURRENT"})
    @CsvSource({"REDIS, RELEASED", "REDIS, CURRENT"})
    void aChangeOfServerCostsOneLeapWhoeverComesFirst(MovableStore.Kind kind, Version first) {
        counters = closing(MovableStore.start(kind));
        runJob(first.other());
        runJob(first);
        counters.copy();
        runJob(first.other());
        counters.failOverToCopy();

        Node pioneer = start(first);
        long afterLeap = draw(pioneer, 1);
        Node follower = start(first.other());
        draw(follower, 5000);
        awaitReleasedPolls();
        runJob(first);
        runJob(first.other());

        assertThat(afterLeap).isGreaterThan(NO_LEAP);
        assertThat(List.of(draw(pioneer, 5000), draw(follower, 5000))).allMatch(id -> id < afterLeap + NO_LEAP);
        assertThat(Concurrently.flatten(draws)).doesNotHaveDuplicates();
        assertThat(generation()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void runningNodesAgreeOnOneLeapAfterAFailover(MovableStore.Kind kind) {
        counters = closing(MovableStore.start(kind));
        Node idle = start(Version.CURRENT);
        List<Node> busy = List.of(start(Version.RELEASED), start(Version.CURRENT));
        draw(idle, 1);
        busy.forEach(node -> draw(node, 1));
        counters.copy();
        busy.forEach(node -> draw(node, 5000));

        counters.failOverToCopy();
        List<Node> fleet = new ArrayList<>(busy);
        fleet.add(idle);
        for (Node node : fleet) {
            eventually(() -> draw(node, 100) > NO_LEAP);
        }
        long floor = counter(KEY).floor();
        awaitReleasedPolls();
        fleet.forEach(node -> draw(node, 5000));

        assertThat(counter(KEY).floor()).isEqualTo(floor);
        assertThat(Concurrently.flatten(draws)).doesNotHaveDuplicates();
        assertThat(generation()).isEqualTo(1);
    }

    /** Each poll of a released node raises its witness. Today's nodes poll as often, so they have had their turns too. */
    private void awaitReleasedPolls() {
        try (SegmentStore store = connect()) {
            for (int poll = 0; poll < 5; poll++) {
                Map<String, Counter> before = store.scan("idgen:witness:", null).counters();
                eventually(() -> !store.scan("idgen:witness:", null).counters().equals(before));
            }
        }
    }

    /** How often any node has decided that the counters must leap. */
    private int generation() {
        Matcher record = Pattern.compile(" generation=(\\d+) ")
                .matcher(counter("idgen:server").description());
        assertThat(record.find()).isTrue();
        return Integer.parseInt(record.group(1));
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(PATIENT).pollInterval(OFTEN).until(condition);
    }
}
