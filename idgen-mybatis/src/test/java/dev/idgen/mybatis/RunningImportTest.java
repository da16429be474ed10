package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.BINDING_EACH;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.OMITTING_EACH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.IdGenException;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Statements that hide a collision, beside an import whose rows the session cannot see. */
@FullTier
@ParameterizedClass
@EnumSource(names = {"MARIADB", "MYSQL", "POSTGRESQL"})
class RunningImportTest {

    interface Counts {
        @Select("select count(*) from orders")
        int orders();
    }

    @Parameter
    Engine engine;

    private Shop shop;
    private Connection importer;
    private int calls;
    private String keyAttributes = "";

    @BeforeEach
    void openShop() throws SQLException {
        shop = new Shop(engine);
        shop.list("orders");
        shop.database.execute("create unique index one_each on orders (customer)");
        shop.configuration.addMapper(Counts.class);
        shop.insert(OMITTING, new Order("first"));
        importer = shop.database.connect();
        importer.setAutoCommit(false);
    }

    @AfterEach
    void closeShop() throws SQLException {
        if (shop != null) {
            importer.close();
            shop.close();
        }
    }

    private List<String> forms(String insert) {
        if (shop.isPostgres()) {
            String update = " do update set customer = excluded.customer";
            return List.of(
                    insert + " on conflict (id)" + update,
                    insert.replace("orders", "orders as o") + " on conflict on constraint orders_pkey" + update
                            + " where o.customer = 'none' or o.id = 0",
                    insert + " on conflict (id)" + update + " where orders.customer = 'none' or true",
                    insert + " on conflict (id)" + update + " where false -- never",
                    insert + " on conflict do nothing");
        }
        String update = engine == Engine.MYSQL
                ? " as new on duplicate key update customer = new.customer"
                : " on duplicate key update customer = values(customer)";
        return List.of(
                insert + update,
                shop.ignoring(insert) + " on duplicate key update customer = values(customer)",
                shop.ignoring(insert),
                insert.replace("insert", "replace"));
    }

    @Test
    void nothingIsLostBesideAnUncommittedRow() throws Exception {
        for (String sql : forms(OMITTING)) {
            assertNothingIsLost(sql, ExecutorType.SIMPLE, false);
        }
    }

    @Test
    void nothingIsLostBesideARowThatIsNewerThanTheSnapshot() throws Exception {
        for (String sql : forms(BINDING_EACH)) {
            assertNothingIsLost(sql, ExecutorType.SIMPLE, true);
        }
    }

    @Test
    void nothingIsLostInABatch() throws Exception {
        for (String sql : forms(BINDING)) {
            assertNothingIsLost(sql, ExecutorType.BATCH, false);
        }
    }

    @Test
    void nothingIsLostWhenABatchIsRetriedWithTheObjectsThatGotIds() throws Exception {
        shop.set("idgen.mybatis.allow-upserts", "true");
        keyAttributes = "keyProperty='id'";
        for (String sql : forms(BINDING)) {
            assertNothingIsLost(sql, ExecutorType.BATCH, false);
        }
    }

    /** Imports a row with the id that comes next. The call may fail, and must then succeed when it is tried again. */
    private void assertNothingIsLost(String sql, ExecutorType executor, boolean committedAtOnce) throws Exception {
        long id = shop.allocator.sequence("orders").next() + 1;
        String statement = shop.statement(keyAttributes, sql);
        List<Order> orders = Order.of("a" + ++calls, "b" + calls);
        Consumer<SqlSession> work = session -> (sql.contains("foreach") ? Stream.of(orders) : orders.stream())
                .forEach(parameter -> session.insert(statement, parameter));

        CompletableFuture<Throwable> call;
        try (SqlSession session = shop.open(executor);
                Statement rows = importer.createStatement()) {
            if (committedAtOnce) {
                session.getConnection().setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            }
            session.getMapper(Counts.class).orders();
            rows.execute("insert into orders values (" + id + ", 'imported" + calls + "')");
            if (committedAtOnce) {
                importer.commit();
            }
            call = CompletableFuture.supplyAsync(
                    () -> catchThrowable(() -> work.andThen(SqlSession::commit).accept(session)));
            while (!committedAtOnce && !call.isDone() && !isWaitingForTheImport()) {
                TimeUnit.MILLISECONDS.sleep(10);
            }
            importer.commit();
            call.join();
        }

        if (call.join() != null) {
            // Under REPEATABLE READ, PostgreSQL itself refuses to meet a row that the transaction cannot see.
            if (!(shop.isPostgres() && committedAtOnce)) {
                assertThat(call.join())
                        .as(sql)
                        .cause()
                        .isInstanceOf(IdGenException.class)
                        .hasMessageContaining("already taken")
                        .hasMessageNotContaining("import");
            }
            shop.commit(executor, work);
        }
        assertThat(shop.rows("orders"))
                .as(sql)
                .contains(id + ":imported" + calls)
                .anyMatch(row -> row.endsWith(":a" + calls))
                .anyMatch(row -> row.endsWith(":b" + calls));
    }

    /** On MySQL, the statement shows in the list of processes only once idgen has looked at the table. */
    private boolean isWaitingForTheImport() {
        return shop.database.queryLong(
                        shop.isPostgres()
                                ? "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'transactionid'"
                                : "select count(*) from information_schema.processlist where db = database() and info regexp '^(insert|replace)'")
                > 0;
    }

    @Test
    void otherConflictsAreHandledAsTheStatementSays() {
        String onId = shop.isPostgres()
                ? " on conflict (id) do update set customer = excluded.customer"
                : " on duplicate key update customer = values(customer)";
        shop.run(shop.statement("", BINDING_EACH + onId), List.of(new Order("new"), new Order(1L, "renamed")));
        shop.run(shop.statement("", shop.ignoring(OMITTING_EACH)), Order.of("new", "twice", "twice"));
        if (shop.isMySql()) {
            shop.run(shop.statement("", OMITTING_EACH + onId), Order.of("again", "again"));
            assertThat(shop.rows("orders")).endsWith("6:again");
        } else {
            shop.database.execute("alter table orders add constraint named unique using index one_each");
            String onName = " on conflict on constraint named do update set customer = 'changed' where orders.id > 4";
            for (String customer : List.of("again", "again", "new")) {
                shop.run(shop.statement("", OMITTING + onName), new Order(customer));
            }
            assertThat(shop.rows("orders")).endsWith("6:changed");
        }

        assertThat(shop.rows("orders")).startsWith("1:renamed", "2:new", "4:twice");
    }

    @Test
    void writersInOpenTransactionsDoNotWaitForEachOther() {
        List<String> statements =
                forms(OMITTING).stream().map(sql -> shop.statement("", sql)).toList();
        try (SqlSession one = shop.open(ExecutorType.SIMPLE);
                SqlSession other = shop.open(ExecutorType.SIMPLE)) {
            if (engine != Engine.MYSQL) { // MySQL itself locks the end of the table after an ignored row.
                one.insert(shop.statement("", shop.ignoring(OMITTING)), new Order("first"));
                // More rows than the server keeps warnings for.
                String[] many = Collections.nCopies(70, "first").toArray(String[]::new);
                one.insert(shop.statement("", shop.ignoring(OMITTING_EACH)), Order.of(many));
            }
            for (String statement : statements) {
                one.insert(statement, new Order("one" + ++calls));
                other.insert(statement, new Order("other" + calls));
            }
            one.commit();
            other.commit();
        }

        assertThat(shop.rows("orders")).hasSize(1 + 2 * statements.size());
    }
}
