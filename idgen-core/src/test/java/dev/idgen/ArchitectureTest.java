package dev.idgen;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import dev.idgen.testing.ArchitectureRules;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    @Test
    void internalPackagesHaveNoCyclesAndStayOutOfTheApi() {
        ArchitectureRules.checkModuleOf(IdAllocator.class);
    }

    @Test
    void theBufferKnowsOneSourceAndNothingBehindIt() {
        JavaClasses core = ArchitectureRules.classesOfModule(IdAllocator.class);

        noClasses()
                .that()
                .resideInAPackage("..internal.buffer")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..stripe..", "..rewind..", "..jdbc..")
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(SegmentStore.class)
                .check(core);
        noClasses()
                .that()
                .resideInAnyPackage("..internal.source", "..internal.rewind")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..buffer..", "..stripe..", "..jdbc..")
                .check(core);
    }
}
