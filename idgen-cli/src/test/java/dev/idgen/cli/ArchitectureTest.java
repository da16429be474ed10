package dev.idgen.cli;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import dev.idgen.testing.ArchitectureRules;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    @Test
    void thePackagesFormNoCycle() {
        slices().matching("dev.idgen.(**)")
                .should()
                .beFreeOfCycles()
                .check(ArchitectureRules.classesOfModule(Main.class));
    }
}
