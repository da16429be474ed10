package dev.idgen.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.Counter;
import java.math.BigInteger;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Seeded properties of the stride arithmetic, against models that cannot overflow. */
class RequestTest {
    private static final long[] EDGES = {0, Integer.MAX_VALUE, 1L << 53, Long.MAX_VALUE};

    private final Random random = new Random(20261231);

    @Test
    void aSegmentIsTheNextIdsOfItsResidueWithinTheRange() {
        for (int i = 0; i < 50_000; i++) {
            int stride = 1 + random.nextInt(i % 2 == 0 ? 8 : 1000);
            Counter counter =
                    new Counter(nearAnEdge(), nearAnEdge(), random.nextInt(50), stride, random.nextInt(stride), 0, "");
            Request request = new Request(
                    "k",
                    1 + (random.nextLong() >>> random.nextInt(2, 64)),
                    random.nextBoolean() ? 0 : random.nextInt(200),
                    1 + random.nextInt(50),
                    nearAnEdge(),
                    new KeyRange(Math.max(1, nearAnEdge())));

            check(counter, request);
        }
    }

    private static void check(Counter counter, Request request) {
        BigInteger stride = big(counter.stride());
        BigInteger first = big(Math.max(counter.top(), request.above())).add(BigInteger.ONE);
        first = first.add(big(counter.residue()).subtract(first).mod(stride));
        Segment segment = request.segmentAfter(counter);
        String inputs = counter + " " + request;

        if (first.compareTo(big(request.range().maxValue())) > 0) {
            assertThat(segment).as(inputs).isNull();
            assertThat(request.reserveFrom(counter)).isEqualTo(counter);
            return;
        }
        long remaining =
                big(request.range().maxValue()).subtract(first).divide(stride).longValueExact() + 1;
        long step = Math.max(counter.step(), request.step());
        long most = Math.min(remaining, Math.max(step, Math.min(1L << 30, remaining / 4096)));
        long needed = request.needed() <= remaining ? request.needed() : 0;
        assertThat(segment.first()).as(inputs).isEqualTo(first.longValueExact());
        assertThat(segment.count())
                .as(inputs)
                .isEqualTo(Math.max(needed, Math.min(most, Math.max(step, request.wanted()))));
        assertThat(big(request.reserveFrom(counter).maxId()))
                .as(inputs)
                .isEqualTo(first.add(big(segment.count() - 1).multiply(stride)));
    }

    private long nearAnEdge() {
        return Math.abs(EDGES[random.nextInt(EDGES.length)] - random.nextInt(random.nextBoolean() ? 10 : 100_000));
    }

    private static BigInteger big(long value) {
        return BigInteger.valueOf(value);
    }
}
