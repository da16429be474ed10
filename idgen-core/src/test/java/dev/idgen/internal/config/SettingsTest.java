package dev.idgen.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.idgen.IdAllocator;
import dev.idgen.OnH2;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest extends OnH2 {
    private static Settings parse(Map<String, ?> properties) {
        return Settings.parse(properties, List.of(), "idgen.allocator"::equals);
    }

    @ParameterizedTest
    @ValueSource(strings = {"120s", " 2m ", "2 min", "120000MS", "PT2M", "pt120s", "2 minutes", "120 seconds"})
    void readsTimesAsPeopleTypeThem(String text) {
        assertThat(parse(Map.of("idgen.runway", text)).get(CoreSettings.RUNWAY)).isEqualTo(Duration.ofMinutes(2));
    }

    @ParameterizedTest
    @CsvSource({
        "idgen.timeout, 5",
        "idgen.timeout, 0s",
        "idgen.timeout, -1s",
        "idgen.runway, 999999999999999d",
        "idgen.step, 0",
        "idgen.step, '1,5'",
        "idgen.step, ''",
        "idgen.max-value, 9223372036854775808",
        "idgen.jdbc.create-table, maybe",
        "idgen.keys.orders.step, 0",
        "idgen.keys.orders.stepp, 1",
        "idgen.stepp, 1",
        "IDGEN.STEP, 1"
    })
    void namesABadValueOrAnUnknownSetting(String name, String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> parse(Map.of(name, value)))
                .withMessageContaining(name);
    }

    @Test
    void buildsTheAllocatorAndStoreThatItDescribes() {
        Settings settings = parse(Map.of(
                "idgen.step", "5_000",
                "idgen.jdbc.table", " public.my_ids ",
                "idgen.keys.Shop.Orders.step", 10,
                "idgen.keys.shop.orders.start-above", "70",
                "idgen.allocator", new Object(),
                "hibernate.show_sql", "true"));

        try (IdAllocator ids = settings.allocator(settings.store(JdbcSegmentStore.builder(pool)))) {
            assertThat(ids.sequence("shop.orders").next()).isEqualTo(71);
            assertThat(ids.sequence("other").next()).isEqualTo(1);
        }

        assertThat(database.queryLongs("select max_id from my_ids where stride = 1 order by 1"))
                .containsExactly(80L, 5000L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"orders", "ORDERS", "shop.Orders", "`shop`.`orders`", "[dbo].[Orders]", "\"a.b\".\"Orders\""})
    void aTablesKeyHasNoSchemaQuotesOrCapitals(String table) {
        assertThat(Keys.ofTable(table)).isEqualTo("orders");
    }

    @ParameterizedTest
    @CsvSource({"idgen.max-value, 100", "idgen.keys.orders.max-value, 100", "idgen.max-value, 5000"})
    void aStartThatLeavesNoIdsIsRefusedWithBothNames(String limit, String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> parse(Map.of("idgen.keys.Orders.start-above", "5000", limit, value)))
                .withMessageContainingAll("idgen.keys.orders.start-above is 5000", limit + " is " + value);
    }

    @Test
    void aKeysOwnLimitDecidesWhetherItsStartFits() {
        Settings settings = parse(Map.of(
                "idgen.max-value",
                "100",
                "idgen.keys.orders.max-value",
                "501",
                "idgen.keys.orders.start-above",
                "500"));
        assertThat(settings.startAboveOf("ORDERS")).isEqualTo(500);
    }

    @Test
    void theBuilderRefusesSuchAStartToo() {
        try (JdbcSegmentStore counters = JdbcSegmentStore.create(database.unpooled())) {
            IdAllocator.Builder builder = IdAllocator.builder(counters)
                    .key("orders", options -> options.startAbove(5000))
                    .maxValue(100);
            assertThatIllegalArgumentException()
                    .isThrownBy(builder::build)
                    .withMessageContainingAll("orders", "startAbove is 5000", "maxValue is 100");
        }
    }
}
