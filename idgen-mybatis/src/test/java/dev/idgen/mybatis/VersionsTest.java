package dev.idgen.mybatis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdGenException;
import org.apache.ibatis.session.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class VersionsTest {
    @Test
    @Tag("every-version")
    void runsOnTheIntendedMyBatis() {
        assertThat(Configuration.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .getPath())
                .endsWith("mybatis-" + System.getProperty("expected.mybatis") + ".jar");
    }

    @Test
    @Tag("too-old")
    void anOldMyBatisIsRefusedAtStartUp() {
        assertThatThrownBy(SegmentIdInterceptor::new)
                .isInstanceOf(IdGenException.class)
                .hasMessageContainingAll("3.5.14 or later", System.getProperty("expected.mybatis"));
    }
}
