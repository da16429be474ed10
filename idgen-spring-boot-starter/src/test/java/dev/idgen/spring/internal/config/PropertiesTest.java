package dev.idgen.spring.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.spring.ApplicationFixture;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.env.SystemEnvironmentPropertySourceEnvironmentPostProcessor;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.mock.env.MockEnvironment;

class PropertiesTest extends ApplicationFixture {
    private final MockEnvironment environment = new MockEnvironment();

    private Map<String, String> read() {
        return StarterSettings.of(environment).under("");
    }

    private void addYaml(String yaml) throws IOException {
        new YamlPropertySourceLoader()
                .load(yaml, new ByteArrayResource(yaml.getBytes(StandardCharsets.UTF_8)))
                .forEach(environment.getPropertySources()::addLast);
    }

    private void addVariables(Map<String, Object> variables) {
        environment.getPropertySources().addFirst(new SystemEnvironmentPropertySource("systemEnvironment", variables));
    }

    @ParameterizedTest
    @CsvSource({
        "idgen.firstTimeout, idgen.first-timeout, 2s",
        "idgen.first_timeout, idgen.first-timeout, PT2S",
        "idgen.jdbc.createTable, idgen.jdbc.create-table, false",
        "idgen.dataSource.userName, idgen.datasource.username, ada",
        "idgen.keys.Order_Items.maxValue, idgen.keys.order_items.max-value, 9",
        "idgen.keys[shop.orders].start-above, idgen.keys.shop.orders.start-above, 9",
        "idgen.stripes[0].userName, idgen.stripes[0].username, ada",
        "idgen.mybatis.formats[bill_*].zone, idgen.mybatis.formats.bill_*.zone, UTC",
        "idgen.keys.订单.step, idgen.keys.订单.step, 9",
        "idgen.hibernate.excludeEntities, idgen.hibernate.exclude-entities, Order"
    })
    void readsRelaxedNames(String written, String meant, String value) {
        environment.setProperty(written, value);
        assertThat(read()).isEqualTo(Map.of(meant, value));
    }

    @ParameterizedTest
    @CsvSource({
        "IDGEN_FIRSTTIMEOUT, idgen.first-timeout, 2s",
        "IDGEN_FORMATS_INVOICE_NUMBERS_ZONE, idgen.formats.invoice-numbers.zone, UTC",
        "IDGEN_MYBATIS_FORMATS_CREDIT_NOTES_ZONE, idgen.mybatis.formats.credit_notes.zone, UTC",
        "IDGEN_MYBATIS_PLUS_ASSIGN_ID, idgen.mybatis-plus.assign-id, true",
        "IDGEN_MYBATIS_TABLEKEYS, idgen.mybatis.table-keys, orders_*=orders",
        "IDGEN_FIRST_TIMEOUT, idgen.first-timeout, 2s",
        "IDGEN_KEYS_ORDER_ITEMS_STEP, idgen.keys.order_items.step, 9",
        "IDGEN_STRIPES_0_URL, idgen.stripes[0].url, jdbc:h2:mem:",
        "IDGEN_KEYS_ORDERS_MAX_VALUE, idgen.keys.orders.max-value, 9",
        "IDGEN_MYBATIS_EXCLUDETABLES_0_, idgen.mybatis.exclude-tables, log",
        "IDGEN_MYBATISPLUS_ASSIGNID, idgen.mybatis-plus.assign-id, true"
    })
    void readsEnvironmentVariables(String written, String meant, String value) {
        addVariables(Map.of(written, value));
        assertThat(read()).isEqualTo(Map.of(meant, value));
    }

    @Test
    void readsYamlListsAndMaps() throws IOException {
        addYaml("""
                idgen:
                  jdbc:
                  keys:
                    order_items: {step: 10}
                    orderitems: {step: 20}
                  mybatis:
                    tables: [orders, "log_*"]
                    table-keys:
                      orders_*: orders
                      "[bill_?]": invoice
                """);
        assertThat(read())
                .isEqualTo(Map.of(
                        "idgen.keys.order_items.step", "10",
                        "idgen.keys.orderitems.step", "20",
                        "idgen.mybatis.tables", "orders,log_*",
                        "idgen.mybatis.table-keys", "orders_*=orders,bill_?=invoice"));
    }

    @Test
    void mapsAreMergedAcrossProfilesAndSpellings() throws IOException {
        addVariables(Map.of("IDGEN_KEYS_ORDER_ITEMS_RUNWAY", "5m", "IDGEN_MYBATIS_TABLEKEYS_OLD_BILLS", "bills"));
        addYaml("idgen.mybatis.table-keys: {items_*: items, log_*: audit}");
        addYaml("""
                idgen.mybatis.table-keys: orders_*=orders, LOG_*=log
                idgen.keys.Order_Items: {step: 5, runway: 1m}
                """);
        assertThat(read())
                .isEqualTo(Map.of(
                        "idgen.mybatis.table-keys", "old_bills=bills,items_*=items,log_*=audit,orders_*=orders",
                        "idgen.keys.order_items.step", "5",
                        "idgen.keys.order_items.runway", "5m"));
    }

    @Test
    void aVariableOverridesAFormatOrIsRefusedWithTheSpellingThatDoes() throws IOException {
        addYaml("idgen.formats.invoice-numbers.format: 'INV-{000}'");
        addVariables(Map.of("IDGEN_FORMATS_INVOICENUMBERS_FORMAT", "R-{000}"));
        assertThatThrownBy(this::read)
                .hasMessageContainingAll("\"invoicenumbers\"", "IDGEN_FORMATS_INVOICE_NUMBERS_FORMAT");

        addVariables(Map.of("IDGEN_FORMATS_INVOICE_NUMBERS_FORMAT", "R-{000}"));
        assertThat(read()).isEqualTo(Map.of("idgen.formats.invoice-numbers.format", "R-{000}"));
    }

    @Test
    void readsVariablesUnderTheApplicationsPrefix() {
        SpringApplication application = new SpringApplication(Object.class);
        application.setEnvironmentPrefix("shop");
        addVariables(Map.of("SHOP_IDGEN_STEP", "7", "SHOP_IDGEN_KEYS_ORDERS_STARTABOVE", "40"));
        new SystemEnvironmentPropertySourceEnvironmentPostProcessor().postProcessEnvironment(environment, application);
        assertThat(read()).isEqualTo(Map.of("idgen.step", "7", "idgen.keys.orders.start-above", "40"));
    }

    @Test
    void aMisspeltSecretIsNamedWithoutItsValue() {
        environment.setProperty("idgen.datasource.pasword", "sesame");
        assertThatThrownBy(this::read)
                .hasMessageContaining("pasword")
                .hasMessageNotContaining("sesame")
                .hasNoCause();
    }

    @Test
    void aBootThatIsTooOldIsNamed() {
        List.of("3.2.0", "3.10.1", "4.0.0-RC1").forEach(BootVersionCheck::check);
        List.of("2.7.18", "3.1.12", "2.3.4.RELEASE")
                .forEach(old -> assertThatThrownBy(() -> BootVersionCheck.check(old))
                        .hasMessageContainingAll("needs Spring Boot 3.2", old));
    }

    @Test
    void theFirstSourceWinsWithItsWholeListAndPlaceholdersAreResolved() throws IOException {
        addVariables(Map.of("IDGEN_STEP", "7", "IDGEN_MYBATIS_TABLES_0", "a", "IDGEN_DB_SECRET", " p w "));
        addYaml("idgen: {step: nonsense, mybatis.tables: [b, c], datasource.password: '${IDGEN_DB_SECRET}'}");
        assertThat(read())
                .isEqualTo(
                        Map.of("idgen.step", "7", "idgen.mybatis.tables", "a", "idgen.datasource.password", " p w "));
    }

    @Test
    void stripesComeFromOneSourceAndAnEmptyListEndsThem() throws IOException {
        addYaml("idgen.stripes: [{table: a}, {table: b}]");
        addVariables(Map.of("IDGEN_STRIPES_0_URL", "jdbc:h2:mem:"));
        assertThat(read()).containsOnlyKeys("idgen.stripes[0].url");
        environment.getPropertySources().addFirst(new MapPropertySource("profile", Map.of("idgen.stripes", "")));
        assertThat(read()).isEmpty();
    }

    @Test
    void readsASourceThatCannotListItsNames() {
        environment.getPropertySources().addFirst(new PropertySource<>("vault") {
            @Override
            public Object getProperty(String name) {
                return name.equals("idgen.datasource.password") ? "secret" : null;
            }
        });
        environment
                .getPropertySources()
                .addLast(new MapPropertySource("file", Map.of("idgen.datasource.password", "old")));
        assertThat(read()).isEqualTo(Map.of("idgen.datasource.password", "secret"));
    }

    @Test
    void ignoresTheVariablesOfAKubernetesServiceButNotAMisspeltSetting() {
        addVariables(Map.of("IDGEN_SERVICE_HOST", "host", "IDGEN_REDIS_PORT", "tcp://host:6379"));
        assertThat(read()).isEmpty();
        addVariables(Map.of("IDGEN_DATASOURCE_ULR", "jdbc:h2:mem:"));
        assertThatThrownBy(this::read).hasMessageContaining("IDGEN_DATASOURCE_ULR is no setting");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            idgen.stpe=5                       | Unknown setting "idgen.stpe"
            idgen.step=0                       | idgen.step is "0"
            idgen.step=1.5                     | idgen.step is "1.5"
            idgen.jdbc.create-table=flase      | idgen.jdbc.create-table cannot be read
            idgen.timeout=5000                 | a time with its unit
            idgen.enabled=flase                | idgen.enabled is "flase"
            idgen.keys.orders.stpe=5           | idgen.keys.orders.stpe
            idgen.keys.orders.step=-1          | idgen.keys.orders.step is "-1"
            idgen.jdbc.table=a;b               | idgen.jdbc.table is "a;b"
            idgen.mybatis.tabels=a             | Unknown setting "idgen.mybatis.tabels"
            idgen.mybatis.table-keys=orders    | idgen.mybatis.table-keys is "orders"
            idgen.datasource.username=ada      | idgen.datasource.url is missing
            """)
    void aMistakeStopsStartUp(String property, String message) {
        application()
                .withPropertyValues(property)
                .run(context -> assertThat(report(context)).contains(message));
    }

    @Test
    void settingsReachTheAllocatorAndTheStore() {
        application()
                .withPropertyValues("idgen.step=50", "idgen.keys.orders.startAbove=700", "idgen.jdbc.table=ids")
                .run(context -> {
                    assertThat(next(context)).isEqualTo(701);
                    assertThat(database.queryLong("select max_id from ids where name = 'orders'"))
                            .isBetween(750L, 800L);
                });
    }
}
