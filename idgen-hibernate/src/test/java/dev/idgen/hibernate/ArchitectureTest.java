package dev.idgen.hibernate;

import dev.idgen.testing.ArchitectureRules;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    @Test
    void internalPackagesHaveNoCyclesAndStayOutOfTheApi() {
        ArchitectureRules.checkModuleOf(SegmentId.class);
    }
}
