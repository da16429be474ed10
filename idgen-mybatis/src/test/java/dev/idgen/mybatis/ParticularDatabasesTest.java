package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.BINDING_EACH;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import java.sql.SQLException;
import java.util.List;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ParticularDatabasesTest {
    @FullTier
    @Test
    void postgresFollowsTheSearchPathWithinASession() {
        try (Shop shop = new Shop(Engine.POSTGRESQL)) {
            shop.database.execute("create schema \"Tenant\"", "create schema empty");
            shop.createTable("\"Tenant\".orders", "id bigint primary key");
            shop.database.execute("insert into \"Tenant\".orders values (300, 'old')");
            String insert = shop.statement(ID, OMITTING);
            String switchTenant = shop.statement("", "set local search_path to empty, \"Tenant\"");
            shop.commit(session -> {
                session.insert(insert, new Order("a"));
                session.update(switchTenant);
                session.insert(insert, new Order("b"));
            });

            assertThat(shop.rows("orders")).containsExactly("1:a");
            assertThat(shop.rows("\"Tenant\".orders")).containsExactly("300:old", "301:b");
        }
    }

    @FullTier
    @ParameterizedTest
    @CsvSource({"query, SIMPLE", "query, BATCH", "jdbc, REUSE", "jdbc, BATCH", "set, BATCH"})
    void postgresNoticesEveryWayToChangeTheSchema(String way, ExecutorType executor) throws SQLException {
        try (Shop shop = new Shop(Engine.POSTGRESQL)) {
            shop.database.execute("create schema tenant");
            shop.createTable("tenant.orders", shop.autoIncrement());
            shop.configuration.addMapper(Schemas.class);
            String insert = shop.statement(ID, OMITTING);
            List<Order> orders = Order.of("a", "b");
            try (SqlSession session = shop.open(executor)) {
                session.insert(insert, orders.get(0));
                switch (way) {
                    case "query" -> session.getMapper(Schemas.class).configure();
                    case "set" -> session.getMapper(Schemas.class).set();
                    default -> {
                        session.flushStatements();
                        session.getConnection().setSchema("tenant");
                    }
                }
                session.insert(insert, orders.get(1));
                if (way.equals("set")) {
                    assertThat(session.flushStatements()).hasSize(3);
                }
                session.commit();
            }

            shop.assertStored(orders.get(0));
            assertThat(shop.rows("tenant.orders")).containsExactly("1:b");
            assertThat(orders.get(1).getId()).isEqualTo(1);
        }
    }

    @FullTier
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void anInsertThatIsDeclaredAsAQueryGetsItsId(Engine engine) {
        try (Shop shop = new Shop(engine)) {
            shop.list("orders");
            shop.database.execute("insert into orders values (7, 'old')");

            shop.with(
                    Returning.class,
                    mapper -> assertThat(mapper.insert(new Order("a"))).isEqualTo(8));

            assertThat(shop.rows("orders")).containsExactly("7:old", "8:a");
        }
    }

    @FullTier
    @Test
    void theLastKeyBeforeAnInsertIsAnotherRows() {
        try (Shop shop = new Shop(Engine.MARIADB)) {
            shop.list("orders");
            shop.createTable("bills", shop.autoIncrement() + ", next_id bigint default 9000");
            String own = shop.statement("", OMITTING);
            String parent = shop.statement("", OMITTING.replace("orders", "bills"));
            String count = shop.statement("", "update bills set next_id = last_insert_id(next_id + 1)");
            String child = shop.statement(
                    "",
                    "<selectKey keyProperty='id' resultType='long' order='BEFORE'>select last_insert_id()</selectKey>"
                            + BINDING.replace("orders", "details"));
            shop.createTable("details", "id bigint primary key");
            shop.database.execute("alter table bills auto_increment = 500");

            shop.commit(session -> {
                session.insert(own, new Order("own"));
                assertThatThrownBy(() -> session.insert(child, new Order("x")))
                        .hasMessageContaining("last generated key");
                session.insert(parent, new Order("parent"));
                session.insert(child, new Order("child"));
                session.insert(own, new Order("own"));
                session.update(count);
                session.insert(child, new Order("counted"));
            });

            assertThat(shop.rows("orders")).containsExactly("1:own", "2:own");
            assertThat(shop.rows("details")).containsExactly("500:child", "9001:counted");
        }
    }

    @FullTier
    @Test
    void aChangeOfRoleOrARowWithItsOwnIdIsNoReasonToRefuse() {
        try (Shop shop = new Shop(Engine.POSTGRESQL)) {
            shop.list("orders");

            shop.run(shop.statement("", "set local role none; " + OMITTING), new Order("a"));
            shop.run(shop.statement("", "set local search_path to public; " + BINDING), new Order(7L, "b"));

            assertThat(shop.rows("orders")).containsExactly("1:a", "7:b");
        }
    }

    interface Returning {
        @Select(value = OMITTING + " returning id", affectData = true)
        long insert(Order order);
    }

    @FullTier
    @Test
    void everyTableOfAStatementGetsItsIds() {
        try (Shop shop = new Shop(Engine.POSTGRESQL)) {
            shop.list("orders, notes");
            shop.createTable("notes", "id bigint primary key");
            shop.database.execute("insert into notes values (70, 'old')");
            Order order = new Order("a");

            shop.insert(
                    "with n as (insert into notes (customer) values (#{customer})) " + OMITTING
                            + "; insert into notes (id, customer) values (null, 'last')",
                    order);

            shop.assertStored(order);
            assertThat(shop.rows("notes")).containsExactly("70:old", "71:a", "72:last");
        }
    }

    interface Schemas {
        @Select("select set_config('search_path', 'tenant', true)")
        String configure();

        @Update("set local search_path to tenant")
        void set();
    }

    @FullTier
    @Test
    void theInsertAfterAWithIsTheOneThatCounts() {
        try (Shop shop = new Shop(Engine.POSTGRESQL)) {
            shop.createTable("bills", shop.autoIncrement());
            shop.createTable("notes", "id bigint primary key");
            List<Order> orders = Order.of("a", "b");
            shop.insert(
                    "with n as (insert into notes values (70, #{customer}) returning customer)"
                            + " insert into bills (customer) select customer from n",
                    orders.get(0));
            shop.allocator.sequence("orders").startAbove(1000);
            shop.insert("with b as (insert into bills (customer) values ('other')) " + OMITTING, orders.get(1));

            assertThat(orders).extracting(Order::getId).containsExactly(1L, 1001L);
            assertThat(shop.rows("bills")).containsExactly("1:a", "2:other");
            shop.assertStored(orders.get(1));
        }
    }

    @FullTier
    @Test
    void mySqlKeepsReturningAnAutoIncrementColumnBesideTheKey() {
        try (Shop shop = new Shop(Engine.MYSQL)) {
            shop.createTable("orders", "id varchar(20) primary key, seq bigint auto_increment unique");
            Order order = new Order(77L, "a");
            shop.insert(BINDING.replace("#{id}", "#{customer}"), order);

            assertThat(order.getId()).isEqualTo(shop.database.queryLong("select seq from orders where id = 'a'"));
        }
    }

    @FullTier
    @Test
    void postgresGeneratesKeysThroughDomainsAndViews() {
        try (Shop shop = new Shop(Engine.POSTGRESQL)) {
            shop.database.execute(
                    "create sequence numbers start with 40",
                    "create domain number as bigint default nextval('numbers')");
            shop.createTable("orders", "id number primary key");
            shop.createTable("bills", "id bigint default nextval('numbers') primary key");
            shop.database.execute("create view bill_view as select * from bills");
            shop.insert(OMITTING, new Order("a"));
            shop.insert(OMITTING.replace("orders", "bill_view"), new Order("b"));

            assertThat(shop.rows("orders")).containsExactly("40:a");
            assertThat(shop.rows("bills")).containsExactly("41:b");
        }
    }

    @FullTier
    @Test
    void postgresUpsertsWithPresetIdsEndWithTheIdsOfTheirRows() {
        try (Shop shop = new Shop(Engine.POSTGRESQL)) {
            shop.database.execute("create unique index on orders (customer)", "insert into orders values (5, 'a')");
            Order updated = new Order(6L, "a");
            List<Order> partlyIgnored = List.of(new Order(5L, "a"), new Order(7L, "b"));
            shop.insert(BINDING + " on conflict (customer) do update set customer = excluded.customer", updated);
            shop.insert(BINDING_EACH + " on conflict do nothing", partlyIgnored);

            assertThat(updated.getId()).isEqualTo(5);
            shop.assertStored(partlyIgnored);
        }
    }

    @FullTier
    @Test
    void aTemporaryMySqlTableIsTakenOnceItIsListed() {
        try (Shop shop = new Shop(Engine.MYSQL)) {
            shop.set("idgen.mybatis.tables", "drafts");
            String create = shop.statement("", "create temporary table drafts like orders");
            String insert = shop.statement(ID, OMITTING.replace("orders", "drafts"));
            String copy = shop.statement("", "insert into orders select * from drafts");
            Order order = new Order("a");
            shop.commit(session -> {
                session.update(create);
                session.insert(insert, order);
                session.insert(copy);
            });

            shop.assertStored(order);
        }
    }

    @FullTier
    @Test
    void mariaDbShowsATriggerToAUserWhoMayOnlyReadAndWriteRows() {
        try (Shop shop = new Shop(Engine.MARIADB)) {
            shop.database.execute(
                    "create trigger numbering before insert on orders for each row set new.id = 77",
                    "create user clerk identified by 'clerk'",
                    "grant select, insert on orders to clerk");
            shop.use(shop.database.pool(pool -> {
                pool.setUsername("clerk");
                pool.setPassword("clerk");
            }));
            Order order = new Order("a");
            shop.insert(OMITTING, order);
            shop.database.execute("drop user clerk");

            assertThat(order.getId()).isNull();
            assertThat(shop.rows("orders")).containsExactly("77:a");
        }
    }

    @FullTier
    @Test
    void mariaDbsOwnDriverWorksToo() {
        try (Shop shop = new Shop(Engine.MARIADB)) {
            shop.createTable("bill_lines", "id bigint primary key");
            Order order = new Order("a");
            shop.insert(OMITTING.replace("orders", "bill_lines"), order);

            shop.assertStored("bill_lines", List.of(order));
        }
    }

    @Test
    void sqliteIsLeftAloneUntilATableIsListed() {
        try (Shop shop = new Shop(Engine.SQLITE)) {
            shop.createTable("orders", "id integer primary key");
            shop.allocator.sequence("orders").startAbove(1000);
            List<Order> orders = Order.of("a", "b");
            shop.insert(OMITTING, orders.get(0));
            shop.set("idgen.mybatis.tables", "orders");
            String bracketed = shop.statement(ID, "insert into [orders] ([customer]) values (#{customer})");
            // In a transaction, even the caller's read would keep idgen from writing the one file.
            try (SqlSession session =
                    new SqlSessionFactoryBuilder().build(shop.configuration).openSession(true)) {
                session.insert(bracketed, orders.get(1));
            }

            assertThat(orders).extracting(Order::getId).containsExactly(1L, 1001L);
            shop.assertStored(orders);
        }
    }

    @Test
    void h2FollowsTheConnectionsSchemaWithinATransaction() throws SQLException {
        try (Shop shop = new Shop(Engine.H2)) {
            shop.database.execute("create schema tenant");
            shop.createTable("tenant.orders", "id bigint primary key");
            shop.database.execute("insert into tenant.orders values (300, 'old')");
            String insert = shop.statement(ID, OMITTING);
            try (SqlSession session = shop.open(ExecutorType.SIMPLE)) {
                session.insert(insert, new Order("a"));
                session.getConnection().setSchema("TENANT");
                session.insert(insert, new Order("b"));
                session.commit();
            }

            assertThat(shop.rows("orders")).containsExactly("1:a");
            assertThat(shop.rows("tenant.orders")).containsExactly("300:old", "301:b");
        }
    }

    @Test
    void h2TakesBracketsInItsSqlServerMode() {
        try (Shop shop = new Shop(Engine.H2)) {
            shop.database.execute("set mode MSSQLServer");
            Order order = new Order("a");
            shop.insert("insert into [PUBLIC].[ORDERS] ([CUSTOMER]) values (#{customer})", order);

            shop.assertStored(order);
        }
    }
}
