package dev.idgen.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.io.CleanupMode.ON_SUCCESS;

import dev.idgen.faults.Fault.Kind;
import dev.idgen.faults.Findings.Violation;
import dev.idgen.faults.Limits.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(600)
class ShortRunTest {
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final long LEAST_IDS = 5_000_000;

    /** Wider than the long run's, because builds share their machines. */
    private static final Duration ALLOWANCE = Duration.ofSeconds(3);

    @TempDir(cleanup = ON_SUCCESS)
    Path logs;

    /** Every target gets a rewind. Those that start sooner get more of the outages. */
    private static Target victimOf(Kind kind) {
        return switch (kind) {
            case RESTORE_BACKUP, KILL_SERVER, KILL_NODE, FREEZE_SERVER -> Target.MARIADB;
            case PROMOTE_REPLICA, LOSE_COMMIT_REPLY, READ_ONLY, BLACK_HOLE -> Target.POSTGRESQL;
            case DROP_TABLE -> Target.STRIPES;
            case DELETE_ROW, CUT -> Target.REDIS;
        };
    }

    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @EnumSource
    void keepsItsPromisesUnderItsShareOfTheFaults(Target target) throws IOException {
        List<Fault> schedule = Fault.schedule(target, SEED, 1).stream()
                .filter(fault -> victimOf(fault.kind()) == target)
                .map(fault -> new Fault(fault.kind(), fault.node(), fault.key(), true, fault.length()))
                .toList();

        Trial.Result result =
                new Trial(target, schedule, SEED, LEAST_IDS, ALLOWANCE, UnaryOperator.identity()).run(logs);

        assertThat(result.findings().examples()).as("violations; see %s", logs).isEmpty();
        assertThat(result.ids()).isGreaterThanOrEqualTo(LEAST_IDS);
        assertThat(result.effect().failedStoreCalls()).isPositive();
        assertThat(result.effect().countersRepaired()).isPositive();
        // A deleted row has no copy to fall back to.
        assertThat(result.hiddenRewinds()).isEqualTo(target == victimOf(Kind.DELETE_ROW) ? 0 : 1);
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void failsWithABrokenStoreThoughARewindOffersAnExcuse() throws IOException {
        List<Fault> schedule = List.of(new Fault(Kind.DROP_TABLE, 0, Node.LEAN_KEY, false, Duration.ZERO));

        Findings findings = new Trial(Target.POSTGRESQL, schedule, SEED, LEAST_IDS, ALLOWANCE, CachingStore::inFrontOf)
                .run(logs)
                .findings();

        assertThat(findings.count(Violation.DUPLICATE)).isPositive();
        assertThat(findings.duplicates(Verdict.VIOLATION)).isPositive();
    }
}
