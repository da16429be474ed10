package dev.idgen.faults;

import static dev.idgen.faults.DuplicateRules.Verdict.BEFORE_THE_REPAIR;
import static dev.idgen.faults.DuplicateRules.Verdict.NO_RUNNING_OWNER;
import static dev.idgen.faults.DuplicateRules.Verdict.VIOLATION;
import static dev.idgen.faults.Findings.Violation.LATE_CALL;
import static dev.idgen.faults.Findings.Violation.NOT_RESERVED;
import static dev.idgen.faults.Findings.Violation.NOT_RISING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.faults.DuplicateRules.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Written histories, with times in seconds. Where there is a rewind, it is at second 10 and leaves the counter at 100. */
class CheckerTest {
    private static final String KEY = Node.SHORT_RUNWAY_KEY;

    private final Script a = new Script("a");
    private final Script b = new Script("b");
    private final Script c = new Script("c");
    private final List<Rewind> rewinds = new ArrayList<>();

    @Test
    void passesASoundHistory() {
        a.reserves(1, 1, 100).issues(2, 1, 100);
        b.reserves(1, 101, 200).reserves(2, 201, 300).issues(3, 101, 250);

        assertThat(check().examples()).isEmpty();
    }

    @Test
    void countsEachRepeatedIdOnce() {
        a.reserves(1, 1, 100).issues(2, 1, 100);
        b.reserves(3, 91, 200).issues(4, 91, 200);
        c.reserves(5, 96, 105).issues(6, 96, 105);

        assertThat(duplicates()).isEqualTo(Map.of(VIOLATION, 15L));
    }

    @Test
    void tellsStripesApart() {
        a.stride = b.stride = c.stride = 3;
        a.reserves(1, 1, 10).issues(2, 1, 10);
        b.reserves(1, 2, 11).issues(2, 2, 11);
        c.reserves(3, 7, 16).issues(4, 7, 16);

        assertThat(duplicates()).isEqualTo(Map.of(VIOLATION, 2L));
    }

    @Test
    void findsAnIdBelowOneThatAnotherThreadHadGot() {
        a.reserves(1, 1, 100).issues(2, 51, 60).onANewThread().issues(3, 1, 10);

        assertThat(check().count(NOT_RISING)).isOne();
    }

    @Test
    void findsIdsWhoseReservationWasNotYetConfirmed() {
        a.reserves(1, 1, 100).issues(2, 91, 101).reserves(3, 101, 200);

        assertThat(check().count(NOT_RESERVED)).isOne();
    }

    @Test
    void findsALateCallAndOneThatNeverReturned() {
        a.timeline.add(new Event.SlowOrFailedCall(KEY, at(1), at(3), true));
        b.unfinishedCall = OptionalLong.of(at(1));

        assertThat(check().count(LATE_CALL)).isEqualTo(2);
    }

    @Test
    void allowsOnlyForStallsDuringTheCall() {
        a.timeline.add(new Event.SlowOrFailedCall(KEY, at(1), at(3), true));
        a.timeline.add(new Event.Stalled(at(2), at(4)));
        a.timeline.add(new Event.SlowOrFailedCall(KEY, at(5), at(7), true));

        assertThat(check().count(LATE_CALL)).isOne();
    }

    @Test
    void excusesIdsIssuedBeforeTheRepair() {
        loseTheReservationOfB().issues(12, 151, 160).repairs(14);
        a.reserves(11, 101, 200).polls(12, 13).polls(15, 17).issues(16, 101, 200);

        assertThat(duplicates()).isEqualTo(Map.of(BEFORE_THE_REPAIR, 60L));
    }

    @Test
    void doesNotExcuseANodeThatRemembersALaterState() {
        loseTheReservationOfB().repairs(14);
        a.reserves(5, 201, 300).reserves(11, 101, 200).issues(12, 101, 200);

        assertThat(duplicates()).isEqualTo(Map.of(VIOLATION, 50L));
    }

    @Test
    void doesNotExcuseANodeThatRemembersThoughNoOwnerIsRunning() {
        loseTheReservationOfB().ended = at(9);
        a.reserves(5, 201, 300).reserves(11, 101, 200).issues(12, 101, 200);

        assertThat(duplicates()).isEqualTo(Map.of(VIOLATION, 50L));
    }

    @Test
    void doesNotExcuseAReservationAfterTheRepair() {
        loseTheReservationOfB().repairs(12);
        a.reserves(13, 101, 200).issues(14, 101, 200);

        assertThat(duplicates()).isEqualTo(Map.of(VIOLATION, 50L));
    }

    @Test
    void doesNotExcuseAFailoverThatFollowsARewind() {
        loseTheReservationOfB().repairs(12);
        c.reserves(20, 1001, 1100).issues(21, 1001, 1100).ended = at(22);
        a.reserves(30, 1001, 1100).issues(31, 1001, 1100);

        assertThat(duplicates()).isEqualTo(Map.of(VIOLATION, 100L));
    }

    @Test
    void doesNotExcuseANodeThatHasPolledSinceTheRepair() {
        loseTheReservationOfB().repairs(14);
        a.reserves(11, 101, 200).polls(15, 16).issues(17, 101, 200);

        assertThat(duplicates()).isEqualTo(Map.of(VIOLATION, 50L));
    }

    @Test
    void doesNotExcuseAnOwnerThatHasPolled() {
        loseTheReservationOfB().repairs(12).polls(13, 14).issues(15, 151, 160);
        a.reserves(11, 101, 200).issues(12, 101, 200);

        assertThat(duplicates()).isEqualTo(Map.of(BEFORE_THE_REPAIR, 50L, VIOLATION, 10L));
    }

    @Test
    void doesNotCountAPollThatFailed() {
        loseTheReservationOfB().repairs(12);
        a.reserves(11, 101, 200).polls(13).timeline.add(new Event.StoreFailed(0, at(13)));
        a.polls(14, 18).issues(17, 101, 200);

        assertThat(duplicates()).isEqualTo(Map.of(BEFORE_THE_REPAIR, 50L));
    }

    @Test
    void doesNotExcuseAnOwnerThatPollsAndDoesNotRepair() {
        loseTheReservationOfB().polls(11, 12, 13, 14, 15, 16);
        a.reserves(11, 101, 200).polls(17, 18).issues(19, 101, 200);

        assertThat(duplicates()).isEqualTo(Map.of(VIOLATION, 50L));
    }

    @Test
    void doesNotExcuseNodesThatNeverPoll() {
        loseTheReservationOfB();
        a.reserves(11, 101, 200).issues(60, 101, 200);

        assertThat(duplicates()).isEqualTo(Map.of(VIOLATION, 50L));
    }

    @Test
    void doesNotExcuseIdsThatSurvivedTheRewind() {
        loseTheReservationOfB();
        c.reserves(1, 1, 100).issues(2, 1, 100);
        a.reserves(11, 91, 100).issues(12, 91, 100);

        assertThat(duplicates()).isEqualTo(Map.of(VIOLATION, 10L));
    }

    @Test
    void doesNotExcuseTwoReservationsOnOneSideOfTheRewind() {
        loseTheReservationOfB().reserves(11, 301, 400).issues(12, 301, 400);
        a.reserves(5, 141, 150).issues(11, 141, 150).reserves(12, 400, 500).issues(13, 400, 500);

        assertThat(duplicates()).isEqualTo(Map.of(VIOLATION, 11L));
    }

    @Test
    void doesNotExcuseARewindOfAnotherKeyOrStore() {
        rewinds.add(new Rewind(0, Map.of(Node.DEFAULT_RUNWAY_KEY, 0L), at(10), at(10), at(10)));
        rewinds.add(new Rewind(1, Map.of(KEY, 0L), at(10), at(10), at(10)));
        b.reserves(1, 101, 200).issues(2, 101, 150);
        a.reserves(11, 101, 200).issues(12, 101, 200);

        assertThat(duplicates()).isEqualTo(Map.of(VIOLATION, 50L));
    }

    @Test
    void excusesARewindThatNoOwnerLivedToSee() {
        loseTheReservationOfB().ended = at(9);
        a.reserves(11, 101, 200).polls(15, 16).issues(60, 101, 200);

        assertThat(duplicates()).isEqualTo(Map.of(NO_RUNNING_OWNER, 50L));
    }

    @Test
    void doesNotExcuseADeadOwnersIdsIfAnotherOwnerCouldRepair() {
        loseTheReservationOfB().ended = at(9);
        c.reserves(3, 201, 300).issues(4, 201, 201).repairs(14);
        a.reserves(11, 101, 200).polls(15, 16).issues(17, 101, 200);

        assertThat(duplicates()).isEqualTo(Map.of(VIOLATION, 50L));
    }

    @Test
    void followsAnUnrepairedRewindPastLaterOnesUntilTheCounterHasCaughtUp() {
        loseTheReservationOfB().ended = at(9);
        a.reserves(11, 101, 120).issues(12, 101, 110).repairs(21).polls(22, 23);
        rewinds.add(new Rewind(0, Map.of(KEY, 100L), at(20), at(20), at(20)));
        a.reserves(30, 141, 150).issues(31, 141, 150);
        c.polls(25, 26).reserves(32, 115, 116).issues(33, 115, 116);

        assertThat(duplicates()).isEqualTo(Map.of(NO_RUNNING_OWNER, 20L, VIOLATION, 2L));
    }

    private Script loseTheReservationOfB() {
        rewinds.add(new Rewind(0, Map.of(KEY, 100L), at(10), at(10), at(10)));
        return b.reserves(1, 101, 200).issues(2, 101, 150);
    }

    private Findings check() {
        return Checker.check(List.of(a.history(), b.history(), c.history()), rewinds, Duration.ofSeconds(1));
    }

    private Map<Verdict, Long> duplicates() {
        Findings findings = check();
        return Arrays.stream(Verdict.values())
                .filter(verdict -> findings.duplicates(verdict) > 0)
                .collect(Collectors.toMap(verdict -> verdict, findings::duplicates));
    }

    private static long at(int second) {
        return Duration.ofSeconds(second).toNanos();
    }

    private static final class Script {
        private final String name;
        private final List<List<Run>> threads = new ArrayList<>(List.of(new ArrayList<>()));
        final Timeline timeline = new Timeline();
        int stride = 1;
        long ended = at(100);
        OptionalLong unfinishedCall = OptionalLong.empty();

        Script(String name) {
            this.name = name;
        }

        Script reserves(int second, long first, long last) {
            timeline.add(new Event.Reserved(
                    0, KEY, first - 1, last, stride, (int) (first % stride), at(second), at(second)));
            return this;
        }

        Script issues(int second, long first, long last) {
            threads.get(0).add(new Run(first, (last - first) / stride + 1, stride, at(second), at(second), at(second)));
            return this;
        }

        Script repairs(int second) {
            timeline.add(new Event.Floor(0, KEY, 1_000_000, at(second), at(second)));
            return this;
        }

        Script onANewThread() {
            threads.add(0, new ArrayList<>());
            return this;
        }

        /** Each poll is over when the next begins. */
        Script polls(int... seconds) {
            Arrays.stream(seconds).forEach(second -> timeline.add(new Event.PollBegan(0, at(second))));
            return this;
        }

        History history() {
            return new History(
                    name,
                    timeline,
                    threads.stream()
                            .map(runs -> new Journal.Contents(KEY, runs, unfinishedCall))
                            .toList(),
                    ended);
        }
    }
}
