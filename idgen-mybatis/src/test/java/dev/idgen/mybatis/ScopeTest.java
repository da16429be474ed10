package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.OMITTING_EACH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.mybatis.internal.access.PluginInternals;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.ibatis.annotations.SelectProvider;
import org.apache.ibatis.cursor.Cursor;
import org.junit.jupiter.api.Test;

/** Tables that nobody has named. Their inserts get ids only if they ask, and only for a plain numeric {@code id}. */
class ScopeTest extends OnEveryDatabase {
    private void assertLeftToTheDatabase(String attributes, String sql) {
        Order order = new Order("a");
        assertThatThrownBy(() -> shop.run(shop.statement(attributes, sql), order))
                .hasRootCauseInstanceOf(SQLException.class);
        assertThat(order.getId()).isNull();
        assertThat(shop.allocator.sequences()).isEmpty();
    }

    @Test
    void anInsertThatDoesNotAskFailsAsWithoutIdgen() {
        shop.createTable("wallet", "user_id bigint primary key");

        assertLeftToTheDatabase("", "insert into wallet (user_id, customer) values (#{id}, #{customer})");
        assertLeftToTheDatabase("", BINDING);
        assertLeftToTheDatabase("", OMITTING);
    }

    @Test
    void aLeftoverKeyPropertyFillsNoOtherKindOfKey() {
        shop.createTable("details", "id bigint primary key, foreign key (id) references orders (id)");
        shop.createTable("pairs", "id bigint, line int default 1, primary key (id, line)");
        shop.createTable("codes", "id varchar(40) primary key");
        shop.createTable("wallet", "user_id bigint primary key");
        shop.database.execute("insert into orders values (1, 'parent')");

        Stream.of("details", "pairs", "codes")
                .forEach(table -> assertLeftToTheDatabase(ID, BINDING.replace("orders", table)));
        assertLeftToTheDatabase(ID + " keyColumn='user_id'", OMITTING.replace("orders", "wallet"));
    }

    @Test
    void aLeftoverKeyPropertyChangesNoRow() {
        shop.createTable("pairs", "other int, id bigint, primary key (other, id)");
        shop.createTable("log", "id bigint");

        shop.run(shop.statement("keyProperty='id'", "insert into pairs values (8, #{id}, 'a')"), new Order(0L, "a"));
        shop.run(shop.statement("keyProperty='id'", BINDING.replace("orders", "log")), new Order("b"));

        assertThat(shop.rows("pairs")).containsExactly("0:a");
        assertThat(shop.rows("log")).containsExactly("null:b");
    }

    @Test
    void anotherPluginKeepsATextKeyAndOnceAListIsSetANumericOne() {
        shop.createTable("codes", "id varchar(40) primary key");
        shop.configuration.addInterceptor(new OtherPluginsTest.BeforeBinding(
                order -> order.setId(Objects.requireNonNullElse(order.getId(), 4711L))));

        shop.run(shop.statement("keyProperty='id'", BINDING.replace("orders", "codes")), new Order("a"));
        shop.list("bills");
        shop.run(shop.statement("keyProperty='id'", BINDING), new Order("b"));

        assertThat(shop.rows("codes")).containsExactly("4711:a");
        assertThat(shop.rows("orders")).containsExactly("4711:b");
    }

    @Test
    void anotherPluginKeepsANumericKeyThatTheInsertBindsAlsoWithoutAList() {
        shop.configuration.addInterceptor(new OtherPluginsTest.BeforeBinding(
                order -> order.setId(Objects.requireNonNullElse(order.getId(), 4711L))));

        shop.run(shop.statement("keyProperty='id'", BINDING), new Order("a"));
        assertThat(shop.allocator.sequences()).isEmpty();
        // The plugin comes too late for these, so they can only be meant for idgen.
        shop.insert(OMITTING, new Order("b"));
        shop.insert(Shop.SELECTIVE, new Order("c"));
        shop.list("orders");
        shop.insert(BINDING, new Order("d"));

        assertThat(shop.rows("orders")).containsExactly("4711:a", "4712:b", "4713:c", "4714:d");
    }

    @Test
    void anInsertThatReturnsACursorIsRefusedInAListedTable() {
        shop.createTable("orders", shop.autoIncrement());
        String statement = shop.statement("", "insert into orders (customer) values ('a') returning id");
        shop.list("orders");

        assertThatThrownBy(() -> shop.commit(session -> session.selectCursor(statement)))
                .hasMessageContainingAll("returns a Cursor", "Return a List");
        assertThat(shop.rows("orders")).isEmpty();
    }

    public interface Streams {
        AtomicInteger RENDERINGS = new AtomicInteger();

        @SelectProvider(type = Streams.class, method = "sql")
        Cursor<String> customers();

        static String sql() {
            RENDERINGS.incrementAndGet();
            return "select customer from orders";
        }
    }

    @Test
    void aQueryThatReturnsACursorIsRenderedOnce() {
        shop.createTable("orders", shop.autoIncrement());
        shop.list("orders");
        shop.configuration.addMapper(Streams.class);
        Streams.RENDERINGS.set(0);

        shop.commit(session -> assertThat(
                        session.getMapper(Streams.class).customers().iterator())
                .isExhausted());

        assertThat(Streams.RENDERINGS).hasValue(1);
    }

    @Test
    void aListEndsRequestsButAFormatOrAnEntityDoesNot() {
        shop.list("bills");
        assertLeftToTheDatabase(ID, OMITTING);

        shop.set("idgen.mybatis.formats.invoices.format", "INV-{000}");
        shop.plugin.addTables(() -> Map.of("bills", "bills"));
        Order order = new Order("a");
        shop.insert(OMITTING, order);

        shop.assertStored(order);
    }

    @Test
    void aStatementMayNotSwitchTheSchemaBeforeItsInsert() {
        shop.list("orders");
        String away = shop.isMySql()
                ? "use other; "
                : shop.isPostgres() ? "set search_path to other; " : "set schema other; ";

        shop.assertRefused(
                shop.statement("", away + OMITTING), new Order("a"), "switches to another", "with its schema");
        assertThat(PluginInternals.of(shop.plugin).refusals()).isEqualTo(1);
    }

    @Test
    void aListWithMoreIdsThanTheDatabaseTakesMarkersGetsLiterals() {
        List<Order> orders =
                IntStream.range(0, 33_000).mapToObj(i -> new Order("c" + i)).toList();

        shop.insert(OMITTING_EACH, orders);

        assertThat(shop.rows("orders"))
                .isEqualTo(orders.stream()
                        .map(order -> order.getId() + ":" + order.getCustomer())
                        .toList());
    }
}
