package dev.idgen.hibernate.internal.boot;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VersionCheckTest {
    @ParameterizedTest
    @ValueSource(strings = {"5.6.15.Final", "6.4.10.Final", "6.5.3.Final"})
    void anOldVersionIsRefusedWithTheOneThatIsNeeded(String version) {
        assertThatThrownBy(() -> VersionCheck.requireSupported(version)).hasMessageContainingAll("6.6", version);
    }

    @ParameterizedTest
    @ValueSource(strings = {"6.6.0.Final", "6.10.1.Final", "7.0.0.CR1", "10.0.0.Final", "[WORKING]"})
    void newerAndUnknownVersionsPass(String version) {
        assertThatCode(() -> VersionCheck.requireSupported(version)).doesNotThrowAnyException();
    }
}
