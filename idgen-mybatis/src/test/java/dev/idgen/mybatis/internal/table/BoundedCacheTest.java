package dev.idgen.mybatis.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BoundedCacheTest {
    private final BoundedCache<Integer, String> cache = new BoundedCache<>(100, String::length);

    @Test
    void keepsWhatIsInUseAndAtMostTwoGenerationsOfTheRest() {
        cache.add(0, "in use");
        for (int key = 1; key <= 1000; key++) {
            cache.add(key, "ten digits");
            assertThat(cache.get(0)).isEqualTo("in use");
        }

        assertThat(IntStream.rangeClosed(1, 980).mapToObj(cache::get)).containsOnlyNulls();
        assertThat(cache.get(1000)).isNotNull();
    }

    @Test
    void theFirstValueWinsAndOneThatIsTooHeavyIsNotKept() {
        cache.add(1, "first");

        assertThat(cache.add(1, "second")).isEqualTo("first");
        assertThat(cache.add(2, "x".repeat(101))).hasSize(101);
        assertThat(cache.get(2)).isNull();
    }
}
