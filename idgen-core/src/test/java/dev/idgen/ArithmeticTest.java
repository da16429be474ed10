package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Seeded properties of the stride arithmetic, against models that cannot overflow. */
class ArithmeticTest {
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
                    1 + random.nextInt(50),
                    nearAnEdge(),
                    Math.max(1, nearAnEdge()));

            check(counter, request);
        }
    }

    private static void check(Counter counter, Request request) {
        BigInteger stride = big(counter.stride());
        BigInteger first = big(Math.max(counter.top(), request.above())).add(BigInteger.ONE);
        first = first.add(big(counter.residue()).subtract(first).mod(stride));
        Segment segment = request.segmentAfter(counter);
        String inputs = counter + " " + request;

        if (first.compareTo(big(request.maxValue())) > 0) {
            assertThat(segment).as(inputs).isNull();
            assertThat(request.reserveFrom(counter)).isEqualTo(counter);
            return;
        }
        long remaining = big(request.maxValue()).subtract(first).divide(stride).longValueExact() + 1;
        long step = Math.max(counter.step(), request.step());
        long most = Math.min(remaining, Math.max(step, Math.min(1L << 30, remaining / 4096)));
        assertThat(segment.first()).as(inputs).isEqualTo(first.longValueExact());
        assertThat(segment.count()).as(inputs).isEqualTo(Math.min(most, Math.max(step, request.wanted())));
        assertThat(big(request.reserveFrom(counter).maxId()))
                .as(inputs)
                .isEqualTo(first.add(big(segment.count() - 1).multiply(stride)));
    }

    @Test
    void theStockBehavesLikeASortedSetThatOnlyRises() {
        for (int run = 0; run < 500; run++) {
            long base = run % 2 == 0 ? 0 : Long.MAX_VALUE - 400;
            Stock stock = new Stock(base, Long.MAX_VALUE);
            TreeSet<Long> model = new TreeSet<>();
            long top = base;
            long largest = Long.MAX_VALUE;
            for (int step = 0; step < 30; step++) {
                long value = base + Math.min(400, step * 10 + random.nextInt(120));
                switch (random.nextInt(12)) {
                    case 0 -> {
                        stock.removeUpTo(value);
                        model.headSet(value, true).clear();
                        top = Math.max(top, value);
                    }
                    case 1 -> {
                        stock.removeAbove(value);
                        model.tailSet(value, false).clear();
                        largest = Math.min(largest, value);
                    }
                    case 2, 3, 4, 5 -> {
                        long[] ids = new long[random.nextInt(model.size() + 1)];
                        stock.fill(ids);
                        assertThat(ids)
                                .isEqualTo(LongStream.generate(model::pollFirst)
                                        .limit(ids.length)
                                        .toArray());
                    }
                    default -> {
                        int stride = 1 + random.nextInt(4);
                        long count = Math.min(1 + random.nextInt(9), (base + 400 - value) / stride + 1);
                        stock.add(new Segment(value, count, stride));
                        for (long offset = 0; offset < count; offset++) {
                            long id = value + offset * stride;
                            if (id > top && id <= largest) {
                                model.add(id);
                                top = id;
                            }
                        }
                    }
                }
                assertThat(stock.size()).isEqualTo(model.size());
            }
        }
    }

    private long nearAnEdge() {
        return Math.abs(EDGES[random.nextInt(EDGES.length)] - random.nextInt(random.nextBoolean() ? 10 : 100_000));
    }

    private static BigInteger big(long value) {
        return BigInteger.valueOf(value);
    }
}
