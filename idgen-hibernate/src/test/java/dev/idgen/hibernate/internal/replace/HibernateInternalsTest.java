package dev.idgen.hibernate.internal.replace;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class HibernateInternalsTest {
    @Test
    void aMissingMethodNamesTheWayOut() {
        assertThatThrownBy(() -> HibernateInternals.INTERNALS.call("org.hibernate.mapping.SimpleValue", "gone", null))
                .hasMessageContainingAll("idgen.hibernate.replace", "@SegmentId");
    }
}
