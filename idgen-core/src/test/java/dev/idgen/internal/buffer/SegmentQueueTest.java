package dev.idgen.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.internal.source.Segment;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SegmentQueueTest {
    private final Random random = new Random(20261231);

    @Test
    void behavesLikeASortedSetThatOnlyRises() {
        for (int run = 0; run < 500; run++) {
            long base = run % 2 == 0 ? 0 : Long.MAX_VALUE - 400;
            SegmentQueue queue = new SegmentQueue(base);
            TreeSet<Long> model = new TreeSet<>();
            long top = base;
            long largest = Long.MAX_VALUE;
            for (int step = 0; step < 30; step++) {
                long value = base + Math.min(400, step * 10 + random.nextInt(120));
                switch (random.nextInt(12)) {
                    case 0 -> {
                        queue.removeUpTo(value);
                        model.headSet(value, true).clear();
                        top = Math.max(top, value);
                    }
                    case 1 -> {
                        queue.removeAbove(value);
                        model.tailSet(value, false).clear();
                        largest = Math.min(largest, value);
                    }
                    case 2, 3, 4, 5 -> {
                        long[] ids = new long[random.nextInt(model.size() + 1)];
                        queue.fill(ids);
                        assertThat(ids)
                                .isEqualTo(LongStream.generate(model::pollFirst)
                                        .limit(ids.length)
                                        .toArray());
                    }
                    default -> {
                        int stride = 1 + random.nextInt(4);
                        long count = Math.min(1 + random.nextInt(9), (base + 400 - value) / stride + 1);
                        queue.add(new Segment(value, count, stride), largest);
                        for (long offset = 0; offset < count; offset++) {
                            long id = value + offset * stride;
                            if (id > top && id <= largest) {
                                model.add(id);
                                top = id;
                            }
                        }
                    }
                }
                assertThat(queue.size()).isEqualTo(model.size());
            }
        }
    }
}
