package dev.idgen.wrappers;

import static dev.idgen.wrappers.Shop.EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.druid.filter.stat.StatFilter;
import com.alibaba.druid.pool.DruidDataSource;
import com.alibaba.druid.wall.WallFilter;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.GaleraCluster;
import dev.idgen.testing.TestDatabase;
import dev.idgen.wrappers.Shop.Writer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.dao.DuplicateKeyException;

/** Druid's wall refuses SQL that looks like an attack, and its statistics log an error for SQL that they cannot parse. */
@FullTier
@ExtendWith(OutputCaptureExtension.class)
class DruidFiltersTest {
    private final WallFilter wall = new WallFilter();

    private DruidDataSource filteredPool(TestDatabase database) {
        StatFilter statistics = new StatFilter();
        statistics.setMergeSql(true);
        DruidDataSource pool = Pools.druid(database);
        pool.setProxyFilters(List.of(statistics, wall));
        return pool;
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
    void everyWriterWorksQuietly(Engine engine, CapturedOutput log) {
        try (TestDatabase database = engine.newDatabase()) {
            useEveryWriter(database, log);
        }
    }

    @Test
    void alsoOnGalera(CapturedOutput log) {
        try (GaleraCluster cluster = new GaleraCluster()) {
            useEveryWriter(cluster.newDatabase().get(0), log);
        }
    }

    private void useEveryWriter(TestDatabase database, CapturedOutput log) {
        Shop.createTables(database);

        Shop.run(database.engine(), () -> filteredPool(database), shop -> {
            long last = EXISTING;
            for (Writer writer : Writer.values()) {
                assertThat(shop.store(writer, writer.name(), 1)).isEqualTo(++last);
            }
            assertThat(shop.store(Writer.MYBATIS_UPSERT, "existing", 2)).isEqualTo(EXISTING);
            shop.store(Writer.MYBATIS_IGNORE, "existing", 3);

            long taken = shop.store(Writer.MYBATIS, "before the import", 1) + 1;
            database.execute("insert into orders (id) values (" + taken + "), (9000)");
            assertThatThrownBy(() -> shop.store(Writer.MYBATIS, "collides", 1))
                    .isInstanceOf(DuplicateKeyException.class);
            assertThat(shop.store(Writer.MYBATIS, "after the import", 1)).isEqualTo(9001);

            assertThat(wall.getProvider().getBlackList())
                    .as("refused statements")
                    .isEmpty();
            assertThat(wall.getProvider().getViolationCount()).isZero();
            assertThatThrownBy(() -> shop.jdbc().execute("select id from orders where id = 1 or 1 = 1"))
                    .as("the wall still guards the application")
                    .hasMessageContaining("sql injection violation");
        });

        assertThat(database.queryLong("select amount from orders where code = 'existing'"))
                .isEqualTo(2);
        assertThat(database.queryLong("select count(*) from idgen_segment where description like '% server=- %'"
                        + " or name like 'idgen:witness:%'"))
                .as("the server is identified, and the node has removed its witness")
                .isZero();
        assertThat(log.getAll().lines())
                .filteredOn(line -> line.matches("(WARN|ERROR) (dev.idgen|com.alibaba).*"))
                // The build's own variables, such as IDGEN_MYSQLD, look like misspelt settings.
                .filteredOn(line -> !line.contains("environment variable"))
                .as("only the import is worth a warning")
                .satisfiesExactly(
                        failure -> assertThat(failure).contains("was already taken in orders"),
                        recovery -> assertThat(recovery).contains("continues above 9000"));
    }
}
