package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.SegmentStore.Server;
import dev.idgen.internal.config.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** A key without a table may go to an INT column, and leaps thriftily, unless the user says where it ends. */
class StatedRangeTest extends OnH2 {
    private static final long JAVASCRIPT = (1L << 53) - 1;
    private static final long LEAP_OF_INT = 1L << 20;
    private static final long LEAP_OF_BIGINT = 1L << 24;

    /** The first four leaps are a BIGINT's for any key that could be one, so only the fifth tells. */
    private long fifthLeap(Function<SegmentStore, IdAllocator> allocator, Consumer<IdSequence> preparation) {
        long before = 0;
        long id = 0;
        for (int server = 0; server <= 5; server++) {
            FaultyStore store = new FaultyStore(connect());
            store.answerAs(new Server("server " + server, "run", Duration.ZERO));
            try (IdAllocator node = allocator.apply(store)) {
                preparation.accept(node.sequence("k"));
                before = id;
                id = node.sequence("k").next();
            }
        }
        return id - before;
    }

    private long fifthLeapWith(String setting, long value) {
        Settings settings = Settings.parse(Map.of(setting, Long.toString(value)), List.of(), name -> false);
        return fifthLeap(settings::allocator, sequence -> {});
    }

    @Test
    void limitToMakesAKeyABigint() {
        assertThat(fifthLeap(IdAllocator::create, sequence -> sequence.limitTo(Long.MAX_VALUE)))
                .isGreaterThan(LEAP_OF_BIGINT);
    }

    @Test
    void soDoesTheKeysOwnMaximum() {
        Function<SegmentStore, IdAllocator> allocator = store -> IdAllocator.builder(store)
                .key("k", options -> options.maxValue(JAVASCRIPT).step(500))
                .build();

        assertThat(fifthLeap(allocator, sequence -> {})).isGreaterThan(LEAP_OF_BIGINT);
    }

    @Test
    void soDoesTheKeysSettingAlthoughItEqualsTheDefault() {
        assertThat(fifthLeapWith("idgen.keys.k.max-value", Long.MAX_VALUE)).isGreaterThan(LEAP_OF_BIGINT);
    }

    @Test
    void aMaximumForAllKeysSaysNothingAboutTheirColumns() {
        assertThat(fifthLeapWith("idgen.max-value", JAVASCRIPT)).isBetween(LEAP_OF_INT, 2 * LEAP_OF_INT);
    }

    @Test
    void norDoesAnotherSettingOfTheKey() {
        assertThat(fifthLeapWith("idgen.keys.k.step", 500)).isBetween(LEAP_OF_INT, 2 * LEAP_OF_INT);
    }

    @Test
    void limitToKeepsALowerMaximum() {
        IdSequence sequence = node(builder -> builder.maxValue(JAVASCRIPT)).sequence("k");

        sequence.limitTo(Long.MAX_VALUE);

        assertThat(sequence.stats().maxValue()).isEqualTo(JAVASCRIPT);
    }
}
