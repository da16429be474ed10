package dev.idgen.redis;

import dev.idgen.testing.ArchitectureRules;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    @Test
    void theModuleKeepsTheRules() {
        ArchitectureRules.checkModuleOf(RedisSegmentStore.class);
    }
}
