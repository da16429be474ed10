package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import org.hibernate.Version;
import org.junit.jupiter.api.Test;

class HibernateVersionTest {
    @Test
    void isTheOneThatTheBuildAskedFor() {
        assertThat(Version.getVersionString()).isEqualTo(System.getProperty("expected.hibernate"));
    }
}
