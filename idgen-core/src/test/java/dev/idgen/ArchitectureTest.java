package dev.idgen;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.AccessTarget;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import dev.idgen.internal.jdbc.connection.ConnectionSource;
import dev.idgen.internal.runtime.AllocatorRuntime;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import dev.idgen.testing.ArchitectureRules;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = ArchitectureRules.classesOfModule(IdAllocator.class);

    /** The JDK's ways to the system's time, as {@link AccessTarget#getFullName} spells them. */
    private static final String READS_THE_TIME = String.join(
            "|",
            "java.lang.System.(nanoTime|currentTimeMillis)\\(\\)",
            "java.time.*\\.(now|dateNow)\\(.*",
            "java.time.(Clock|InstantSource).(system|tick).*",
            "java.util.(Date|GregorianCalendar).<init>\\(\\)",
            "java.util.Calendar.getInstance.*");

    @Test
    void internalPackagesHaveNoCyclesAndStayOutOfTheApi() {
        ArchitectureRules.checkModuleOf(IdAllocator.class);
    }

    @Test
    void onlyTheTimeSourceReadsTheSystemsTime() {
        assertThat(classesThatUse(READS_THE_TIME))
                .containsExactly(TimeSource.SYSTEM.getClass().getName());
    }

    /** Any other class must be given its clock, or a test's clock would not reach it. */
    @Test
    void theSystemsClockIsOnlyADefault() {
        assertThat(classesThatUse(TimeSource.class.getName() + ".SYSTEM"))
                .containsExactlyInAnyOrder(
                        TimeSource.class.getName(),
                        IdAllocator.Builder.class.getName(),
                        IdFormat.class.getName(),
                        JdbcSegmentStore.Builder.class.getName(),
                        ConnectionSource.class.getName(),
                        StripedSegmentStore.class.getName(),
                        // It waits for threads to end, which they do in real time.
                        AllocatorRuntime.class.getName());
    }

    /** Counts calls, method references and uses of fields. */
    private static Stream<String> classesThatUse(String memberPattern) {
        return CORE.stream()
                .filter(type -> type.getAccessesFromSelf().stream()
                        .map(JavaAccess::getTarget)
                        .anyMatch(target -> target.getFullName().matches(memberPattern)))
                .map(JavaClass::getName);
    }

    @Test
    void theBufferKnowsOneSourceAndNothingBehindIt() {
        noClasses()
                .that()
                .resideInAPackage("..internal.buffer")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..stripe..", "..rewind..", "..jdbc..")
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(SegmentStore.class)
                .check(CORE);
        noClasses()
                .that()
                .resideInAnyPackage("..internal.source", "..internal.rewind")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..buffer..", "..stripe..", "..jdbc..")
                .check(CORE);
    }
}
