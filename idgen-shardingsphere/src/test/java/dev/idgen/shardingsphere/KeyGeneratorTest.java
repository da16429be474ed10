package dev.idgen.shardingsphere;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.shardingsphere.infra.algorithm.core.context.AlgorithmSQLContext;
import org.apache.shardingsphere.infra.algorithm.keygen.core.KeyGenerateAlgorithm;
import org.apache.shardingsphere.infra.spi.type.typed.TypedSPILoader;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyGeneratorTest {

    @AutoClose
    private final TestDatabase counters = Engine.H2.newDatabase();

    private String url() {
        return counters.url() + ";USER=" + counters.user();
    }

    private KeyGenerateAlgorithm generator(String... settings) throws IOException {
        Properties props = new Properties();
        props.setProperty("idgen.datasource.url", url());
        props.load(new StringReader(String.join("\n", settings)));
        return TypedSPILoader.getService(KeyGenerateAlgorithm.class, "IDGEN", props);
    }

    private static List<Object> draw(KeyGenerateAlgorithm generator, String table, int count) {
        return List.copyOf(generator.generateKeys(new AlgorithmSQLContext("shop", "shop", table, "id"), count));
    }

    @Test
    void plainInsertsGetIdsThatPickTheirShardsAndAreReturned(@TempDir Path directory) throws SQLException {
        try (Shards shards = new Shards(Engine.H2, directory);
                Connection connection = DriverManager.getConnection(shards.url(
                        "id", false, "idgen.datasource.url: '" + url() + "'", "idgen.keys.orders.start-above: 703"));
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(
                    "insert into orders (customer_id) values (7), (7), (7), (7)", Statement.RETURN_GENERATED_KEYS);

            List<Long> returned = new ArrayList<>();
            try (ResultSet keys = statement.getGeneratedKeys()) {
                while (keys.next()) {
                    returned.add(keys.getLong(1));
                }
            }
            assertThat(returned).containsExactly(704L, 705L, 706L, 707L);
            assertThat(shards.ids()).containsAll(returned);
            assertThat(shards.idsByShard()).allMatch(ids -> ids.size() == 2);
            assertThat(shards.hasCounterTable()).isFalse();
        }
    }

    @Test
    void aKeyNeedsACounterOrAStartValue() throws IOException {
        KeyGenerateAlgorithm generator = generator();
        assertThatThrownBy(() -> draw(generator, "orders", 1))
                .hasMessageContainingAll("cannot see the rows of orders", "idgen.keys.orders.start-above");

        assertThat(draw(generator("idgen.keys.orders.start-above=0"), "ORDERS", 2))
                .containsExactly(1L, 2L);
        assertThat((Long) draw(generator, "orders", 1).get(0)).isGreaterThan(1000);
    }

    @Test
    void tablesCanShareAKey() throws IOException {
        KeyGenerateAlgorithm generator = generator("key=sales", "idgen.keys.sales.start-above=40");
        assertThat(draw(generator, "orders", 1)).containsExactly(41L);
        assertThat(draw(generator, "refunds", 1)).containsExactly(42L);
    }

    @ParameterizedTest
    @CsvSource({"9223372036854775807, 16777216", "2147483647, 1048576"})
    void aKeyLeapsAsABigintUnlessItsMaxValueIsLower(long maxValue, long leap) throws IOException {
        String[] settings = {"idgen.keys.orders.start-above=0", "idgen.keys.orders.max-value=" + maxValue};
        draw(generator(settings), "orders", 1);

        counters.execute("update idgen_segment set description = replace(description, 'generation=0', 'generation=10')"
                + " where name = 'idgen:server'");

        assertThat((Long) draw(generator(settings), "orders", 1).get(0)).isBetween(10 * leap, 11 * leap);
    }

    @Test
    void aGeneratorThatIsDroppedClosesItsConnection() throws IOException {
        draw(generator("idgen.keys.orders.start-above=0"), "orders", 1);
        await().atMost(Duration.ofMinutes(1)).until(() -> {
            System.gc();
            return counters.queryLong("select count(*) from information_schema.sessions") == 1;
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            worker-id=1                                               | Unknown property "worker-id"
            idgen.stpe=5                                              | Unknown setting "idgen.stpe"
            idgen.datasource.url=                                     | idgen.datasource.url is missing
            idgen.datasource.url=jdbc:shardingsphere:classpath:a.yaml | go through ShardingSphere
            """)
    void aMistakeIsRefusedWhenTheRulesAreLoaded(String setting, String message) {
        assertThatThrownBy(() -> generator(setting)).hasMessageContaining(message);
    }

    @Test
    void theCountersDatabaseMustBeNamed() {
        assertThatThrownBy(() -> TypedSPILoader.getService(KeyGenerateAlgorithm.class, "IDGEN"))
                .hasMessageContainingAll("name no database", "idgen.datasource.url");
    }
}
