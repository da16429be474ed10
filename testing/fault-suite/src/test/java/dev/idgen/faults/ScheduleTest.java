package dev.idgen.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    @Test
    void dependsOnTheSeedAlone() {
        assertThat(Fault.schedule(Target.STRIPES, 7, 3))
                .isEqualTo(Fault.schedule(Target.STRIPES, 7, 3))
                .isNotEqualTo(Fault.schedule(Target.STRIPES, 8, 3));
    }

    @Test
    void hasEveryKindInARound() {
        assertThat(Fault.schedule(Target.POSTGRESQL, 7, 1))
                .map(Fault::kind)
                .containsExactlyInAnyOrderElementsOf(EnumSet.complementOf(EnumSet.of(Fault.Kind.MYSQL_DUMP)));
        assertThat(Fault.schedule(Target.MARIADB, 7, 1))
                .map(Fault::kind)
                .containsExactlyInAnyOrderElementsOf(EnumSet.complementOf(EnumSet.of(Fault.Kind.PG_RESTORE)));
    }
}
