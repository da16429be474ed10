package dev.idgen.shardingsphere;

import dev.idgen.testing.ArchitectureRules;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    @Test
    void theModuleKeepsTheRules() {
        ArchitectureRules.checkModuleOf(IdgenKeyGenerateAlgorithm.class);
    }
}
