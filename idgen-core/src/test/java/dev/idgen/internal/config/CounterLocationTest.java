package dev.idgen.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.druid.pool.DruidDataSource;
import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.IdAllocator;
import dev.idgen.StoreSetupException;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CounterLocationTest {
    private static final String SHARDED_URL = "jdbc:shardingsphere:classpath:shards.yaml";

    @AutoClose
    private final TestDatabase application = Engine.H2.newDatabase();

    @AutoClose
    private final TestDatabase named = Engine.H2.newDatabase();

    @Test
    void withNothingNamedTheCountersAreInTheApplicationsDatabase() {
        assertCountersAreIn(application, location(Map.of("idgen.step", "5")));
    }

    @Test
    void aUrlComesBeforeTheApplicationsDatabase() {
        assertCountersAreIn(
                named,
                location(Map.of(
                        " idgen.datasource.url", " " + named.url() + "\n",
                        "idgen.datasource.username", named.user() + " ",
                        "idgen.datasource.password", named.password())));
    }

    @Test
    void aDataSourceComesBeforeTheApplicationsDatabase() {
        assertCountersAreIn(named, location(Map.of("idgen.datasource", named.unpooled())));
        assertCountersAreIn(named, location(Map.of()).marked(named.unpooled(), "a marked bean"));
    }

    @Test
    void namingTheDatabaseTwiceIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        location(Map.of("idgen.datasource", named.unpooled(), "idgen.datasource.url", named.url())))
                .withMessageContaining("either");
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        location(Map.of("idgen.datasource.url", named.url())).marked(named.unpooled(), "a marked bean"))
                .withMessage("idgen.datasource.url would have no effect beside a marked bean.");
    }

    @Test
    void aMistakeNamesTheSettingAndNeverItsValue() {
        for (String name : CounterLocation.SETTINGS) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> location(Map.of(name, "mysql://me:secret@host")))
                    .withMessageContaining("idgen.datasource.url")
                    .withMessageNotContaining("secret");
        }
    }

    @Test
    void shardingSphereIsRefusedBehindAnyPoolOrUrl() {
        try (HikariDataSource hikari = new HikariDataSource();
                DruidDataSource druid = new DruidDataSource()) {
            hikari.setJdbcUrl(SHARDED_URL);
            druid.setUrl("jdbc:p6spy:shardingsphere:classpath:shards.yaml");
            for (DataSource sharded : List.of(hikari, druid, proxy(hikari))) {
                assertThatThrownBy(() -> location(Map.of()).on(sharded))
                        .isInstanceOf(StoreSetupException.class)
                        .hasMessageContainingAll("ShardingSphere", "idgen.datasource.url", "or pass an allocator.");
            }
        }
        assertThatThrownBy(() -> resolve(location(Map.of("idgen.datasource.url", SHARDED_URL))))
                .hasMessageContaining("ShardingSphere");
    }

    @Test
    void aPoolIsFoundBehindProxiesAndAnythingElseIsKept() {
        DataSource pool = application.pool(1);
        DataSource other = proxy(application.unpooled());
        assertThat(DataSources.withoutProxies(proxy(proxy(pool)))).isSameAs(pool);
        assertThat(DataSources.withoutProxies(other)).isSameAs(other);
    }

    private static CounterLocation location(Map<String, ?> properties) {
        return CounterLocation.from(properties, "pass an allocator");
    }

    private JdbcSegmentStore.Builder resolve(CounterLocation location) {
        return location.resolve(() -> location.on(application.unpooled()));
    }

    private void assertCountersAreIn(TestDatabase database, CounterLocation location) {
        try (IdAllocator ids = IdAllocator.builder(resolve(location).build()).build()) {
            long id = ids.sequence("orders").next();
            assertThat(database.queryLongs("select max_id from idgen_segment where name = 'orders'"))
                    .singleElement()
                    .matches(last -> last >= id);
        }
    }

    private static DataSource proxy(DataSource target) {
        return (DataSource) Proxy.newProxyInstance(
                DataSource.class.getClassLoader(),
                new Class<?>[] {DataSource.class},
                (self, method, arguments) -> method.invoke(target, arguments));
    }
}
