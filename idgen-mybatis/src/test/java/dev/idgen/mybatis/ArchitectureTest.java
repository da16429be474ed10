package dev.idgen.mybatis;

import dev.idgen.testing.ArchitectureRules;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    @Test
    void packagesHaveNoCyclesAndTheApiNamesNothingInternal() {
        ArchitectureRules.checkModuleOf(SegmentIdInterceptor.class);
    }
}
