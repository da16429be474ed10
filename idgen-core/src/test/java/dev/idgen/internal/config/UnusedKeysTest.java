package dev.idgen.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UnusedKeysTest {
    private final Settings settings = Settings.parse(
            Map.of("idgen.keys.Order.step", "5", "idgen.keys.inv-2026-.step", "5", "idgen.keys.t_1.step", "5"),
            List.of(),
            name -> false);

    @Test
    void onlyASettingThatMatchesNoKeyOrPatternIsReported() {
        assertThat(UnusedKeys.settingsOutside(settings, List.of("orders", "ord.r", "inv-*-", "t_?")))
                .containsExactly("idgen.keys.order.step");
    }

    @Test
    void withNoKnownKeyNothingIsReported() {
        assertThat(UnusedKeys.settingsOutside(settings, List.of())).isEmpty();
    }
}
