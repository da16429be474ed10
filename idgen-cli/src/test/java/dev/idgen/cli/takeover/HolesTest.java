package dev.idgen.cli.takeover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.internal.source.Ceiling;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HolesTest {
    private static Ceiling choose(long used, long maxValue, long idsPerDraw, Long size) {
        return Holes.choose(used, Limit.ofColumn("orders.id", maxValue), idsPerDraw, size);
    }

    @ParameterizedTest
    @CsvSource({
        "1000, 2147483647, 700000, 10700000",
        "1000000, 9223372036854775807, 1700000, 11700000",
        "123456789, 2147483647, 132000000, 255000000",
        "1000000000, 9223372036854775807, 1020000000, 1300000000",
        "2000000000, 2147483647, 2003000000, 2039000000",
        "3000000000, 9223372036854775807, 3200000000, 6200000000",
        "0, 8388607, 40000, 560000"
    })
    void aHoleHasAsManyIdsAsWereUsedButAtMostAQuarterOfThoseLeft(long used, long maxValue, long above, long upTo) {
        assertThat(choose(used, maxValue, 1, null)).isEqualTo(new Ceiling(above, upTo));
    }

    @Test
    void everyHoleLeavesRoomBelowAndAbove() {
        Random random = new Random(14);
        for (int i = 0; i < 10_000; i++) {
            long maxValue = Long.MAX_VALUE >> random.nextInt(41);
            long used = random.nextLong(maxValue - 200_000) >> random.nextInt(64);
            boolean needsSize = used > Integer.MAX_VALUE - 40_000_000 && used < Integer.MAX_VALUE;
            Long size =
                    random.nextBoolean() && !needsSize ? null : random.nextLong(100_000, (maxValue - used) / 4 * 3 + 1);

            Ceiling hole = choose(used, maxValue, 50, size);

            assertThat(Holes.lastSafePosition(hole)).isBetween(used + 1000, hole.above() - 1000);
            assertThat(hole.upTo()).isBetween(hole.above() + 100_000, maxValue - (maxValue - used) / 8);
        }
    }

    @Test
    void aHoleThatCannotFitIsRefused() {
        assertThatThrownBy(() -> choose(10, Short.MAX_VALUE, 1, null)).hasMessageContaining("Widen the column");
        assertThatThrownBy(() -> choose(Long.MAX_VALUE, Integer.MAX_VALUE, 1, null))
                .hasMessageContaining("Widen the column");
        for (long size : new long[] {-1, 99_999, Integer.MAX_VALUE, Long.MAX_VALUE}) {
            assertThatThrownBy(() -> choose(0, Integer.MAX_VALUE, 1, size))
                    .hasMessageContaining("from 100,000 to 1,610,612,733");
        }
    }

    @Test
    void onlyAChosenSizeTakesTheIdsPastAnInt() {
        for (long maxValue : new long[] {(1L << 32) - 1, Long.MAX_VALUE}) {
            assertThatThrownBy(() -> choose(2_120_000_000, maxValue, 1, null))
                    .hasMessageContainingAll("past 2,147,483,647", "--size");
            assertThat(choose(2_120_000_000, maxValue, 1, 8_000_000L).upTo()).isLessThan(Integer.MAX_VALUE);
            assertThat(choose(2_120_000_000, maxValue, 1, 1_000_000_000L).upTo())
                    .isGreaterThan(Integer.MAX_VALUE);
        }
    }
}
