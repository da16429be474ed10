package dev.idgen.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.io.CleanupMode.ON_SUCCESS;

import dev.idgen.faults.DuplicateRules.Verdict;
import dev.idgen.faults.Fault.Kind;
import dev.idgen.faults.Findings.Violation;
import dev.idgen.testing.FullTier;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@FullTier
@Timeout(600)
class ShortRunTest {
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final long LEAST_IDS = 5_000_000;

    /** Wider than the long run's, because builds share their machines. */
    private static final Duration ALLOWANCE = Duration.ofSeconds(3);

    @TempDir(cleanup = ON_SUCCESS)
    Path logs;

    /** The faults that return to a copy, which a newcomer can hide. */
    private static final Set<Kind> HIDDEN =
            Set.of(Kind.RESTORE_BACKUP, Kind.PG_RESTORE, Kind.MYSQL_DUMP, Kind.FAILOVER, Kind.DROP_TABLE);

    /** Every target loses commits once or more. Those that start sooner get more of the outages. */
    private static Target victimOf(Kind kind) {
        return switch (kind) {
            case KILL_LAZY_SERVER, SWITCH_OVER, KILL_NODE, MYSQL_DUMP -> Target.MARIADB;
            case RESTORE_BACKUP -> Target.MYSQL;
            case FAILOVER, LOSE_COMMIT_REPLY, READ_ONLY, BLACK_HOLE -> Target.POSTGRESQL;
            case PG_RESTORE, KILL_SERVER, FREEZE_SERVER -> Target.PGBOUNCER;
            case DROP_TABLE -> Target.STRIPES;
            case FAILOVER_IN_BURST, DELETE_ROW, CUT -> Target.REDIS;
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
        assertThat(result.hiddenRewinds())
                .isEqualTo(schedule.stream()
                        .filter(fault -> HIDDEN.contains(fault.kind()))
                        .count());
        assertThat(result.crashesWithLosses()).isEqualTo(target == victimOf(Kind.KILL_LAZY_SERVER) ? 1 : 0);
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void failsWithABrokenStoreThoughARewindOffersAnExcuse() throws IOException {
        List<Fault> schedule = List.of(new Fault(Kind.DROP_TABLE, 0, Node.SHORT_RUNWAY_KEY, false, Duration.ZERO));

        Findings findings = new Trial(Target.POSTGRESQL, schedule, SEED, LEAST_IDS, ALLOWANCE, CachingStore::inFrontOf)
                .run(logs)
                .findings();

        assertThat(findings.count(Violation.DUPLICATE)).isPositive();
        assertThat(findings.duplicates(Verdict.VIOLATION)).isPositive();
    }
}
