package dev.idgen.wrappers;

import static dev.idgen.wrappers.Shop.EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.druid.pool.DruidDataSource;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import dev.idgen.wrappers.Shop.Writer;
import java.util.function.Consumer;
import org.apache.seata.rm.datasource.DataSourceProxy;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Seata in AT mode parses each statement of a global transaction, and logs how to undo it. */
@FullTier
class SeataTest {
    private final GlobalTransactions global = new GlobalTransactions();

    @AutoClose
    private TestDatabase database;

    private void open(Engine engine) {
        database = engine.newDatabase();
        Shop.createTables(database);
        boolean postgres = engine == Engine.POSTGRESQL;
        database.execute("create table undo_log (" + (postgres ? "id serial, " : "")
                + "branch_id bigint, xid varchar(128), context varchar(128), rollback_info "
                + (postgres ? "bytea" : "longblob")
                + ", log_status integer, log_created timestamp null, log_modified timestamp null)");
    }

    private void run(Consumer<Shop> work) {
        try (DruidDataSource pool = Pools.druid(database)) {
            Shop.run(database.engine(), () -> new DataSourceProxy(pool), work);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MYSQL, HIBERNATE",
        "MYSQL, MYBATIS",
        "MARIADB, JDBC",
        "MARIADB, MYBATIS_IGNORE",
        "MARIADB, MYBATIS_UPSERT_WITH_ID",
        "POSTGRESQL, HIBERNATE",
        "POSTGRESQL, MYBATIS",
        "POSTGRESQL, JDBC"
    })
    void aNodesFirstInsertIsUndoneAndItsIdDoesNotReturn(Engine engine, Writer writer) {
        open(engine);

        run(shop -> global.runAndRollBack(() -> {
            assertThat(shop.store(writer, "undone", 1)).isEqualTo(EXISTING + 1);
            assertThat(database.queryLongs("select id from orders")).contains(EXISTING + 1);
        }));

        assertThat(database.queryLongs("select id from orders")).containsExactly(EXISTING);
        assertThat(global.lockedRows()).containsExactly("orders:" + (EXISTING + 1));
        run(shop -> assertThat(shop.store(writer, "kept", 1)).isGreaterThan(EXISTING + 1));
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void anUpsertIsUndone(Engine engine) {
        open(engine);

        run(shop -> global.runAndRollBack(() -> {
            assertThat(shop.store(Writer.MYBATIS_UPSERT, "new", 1)).isEqualTo(EXISTING + 1);
            assertThat(shop.store(Writer.MYBATIS_UPSERT, "existing", 2)).isEqualTo(EXISTING);
            assertThat(database.queryLongs("select amount from orders")).containsExactlyInAnyOrder(1L, 2L);
        }));

        assertThat(database.queryLongs("select amount from orders")).containsExactly(0L);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void anImportIsPassedInsideATransactionWithoutLockingTheWholeTable(Engine engine) {
        open(engine);

        run(shop -> {
            shop.store(Writer.MYBATIS, "first", 1);
            database.execute("insert into orders (id) values (" + (EXISTING + 2) + "), (9000)");
            global.runAndRollBack(() -> shop.inTransaction(() -> {
                assertThatThrownBy(() -> shop.write(Writer.MYBATIS, "second", 1))
                        .hasMessageContaining("Duplicate");
                assertThat(shop.write(Writer.MYBATIS, "second", 1)).isEqualTo(9001);
            }));
        });

        assertThat(global.lockedRows()).containsExactly("orders:9001");
    }
}
