package dev.idgen.mybatis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.annotation.TableName;
import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import com.baomidou.mybatisplus.extension.plugins.MybatisPlusInterceptor;
import com.baomidou.mybatisplus.extension.plugins.inner.DynamicTableNameInnerInterceptor;
import com.baomidou.mybatisplus.extension.plugins.inner.InnerInterceptor;
import com.baomidou.mybatisplus.extension.plugins.inner.TenantLineInnerInterceptor;
import dev.idgen.IdGenException;
import dev.idgen.testing.Engine;
import dev.idgen.testing.EngineSource;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.LongValue;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("mybatis-plus")
@ParameterizedClass
@EngineSource({Engine.H2, Engine.MYSQL, Engine.POSTGRESQL})
class MyBatisPlusTest {
    private static final long SMALLEST_SNOWFLAKE = 1L << 50;

    @TableName("orders")
    public static class Assigned {
        @TableId(type = IdType.ASSIGN_ID)
        public Long id;

        public String customer = "assigned";
    }

    @TableName("orders")
    public static class Auto {
        @TableId(type = IdType.AUTO)
        public Long id;

        public String customer = "auto";
    }

    interface AssignedMapper extends BaseMapper<Assigned> {
        @Insert(Shop.BINDING)
        @Options(keyProperty = "id")
        void custom(Assigned order);

        @Insert(Shop.OMITTING)
        void omitting(Assigned order);

        @Insert("<script>" + Shop.SELECTIVE + "</script>")
        void selective(Assigned order);

        @Insert("<script>insert into orders (customer) values <foreach collection='list' item='o' separator=','>"
                + "<if test='o.customer != null'>(#{o.customer})</if></foreach></script>")
        void omittingEach(List<Assigned> orders);

        @Insert("insert into orders (customer) values (#{to.customer}), (#{from.customer})")
        void pair(@Param("from") Assigned from, @Param("to") Assigned to);

        @Insert("insert into orders (customer) values (concat(#{child.customer}, left(#{parent.customer}, 0)))")
        void under(@Param("parent") Assigned parent, @Param("child") Assigned child);
    }

    @TableName("orders")
    public static class Invoice {
        @TableId(type = IdType.ASSIGN_ID)
        public String id;

        public String customer = "invoice";
    }

    interface InvoiceMapper extends BaseMapper<Invoice> {
        @Insert("<script>insert into orders (id, customer) values <foreach collection='list' item='o' separator=','>"
                + "(#{o.id}, #{o.customer})</foreach></script>")
        void all(List<Invoice> invoices);
    }

    @TableName("wallet")
    public static class Wallet {
        @TableId(type = IdType.INPUT)
        public Long userId;

        public String customer = "wallet";
    }

    interface WalletMapper extends BaseMapper<Wallet> {}

    interface AutoMapper extends BaseMapper<Auto> {}

    @TableName("orders")
    public static class Untyped {
        @TableId
        public Long id;

        public String customer = "untyped";
    }

    interface UntypedMapper extends BaseMapper<Untyped> {}

    @Parameter
    Engine engine;

    private Shop shop;

    @BeforeEach
    void openShop() {
        shop = new Shop(engine, new MybatisConfiguration());
        shop.configuration.addMapper(AssignedMapper.class);
        generateWith(DefaultIdentifierGenerator.getInstance());
    }

    @AfterEach
    void closeShop() {
        if (shop != null) {
            shop.close();
        }
    }

    private void generateWith(IdentifierGenerator generator) {
        GlobalConfigUtils.getGlobalConfig(shop.configuration).setIdentifierGenerator(generator);
    }

    private void addPlugin(InnerInterceptor inner) {
        MybatisPlusInterceptor plus = new MybatisPlusInterceptor();
        plus.addInnerInterceptor(inner);
        shop.configuration.addInterceptor(plus);
    }

    @Test
    void theGeneratorSharesTheTablesCounterAboveItsRows() {
        SegmentIdentifierGenerator generator = new SegmentIdentifierGenerator(shop.plugin);
        generateWith(generator);
        shop.createTable("orders", shop.autoIncrement());
        shop.set("idgen.mybatis.tables", "orders");
        shop.database.execute("insert into orders values (195, 'old')");
        Assigned assigned = new Assigned();
        Auto auto = new Auto();
        shop.with(AssignedMapper.class, mapper -> mapper.insert(assigned));
        shop.with(AutoMapper.class, mapper -> mapper.insert(auto));

        assertThat(List.of(assigned.id, auto.id)).containsExactly(196L, 197L);
        assertThat(shop.rows("orders")).containsExactly("195:old", "196:assigned", "197:auto");
        assertThat(generator.nextId(null).longValue()).isGreaterThan(SMALLEST_SNOWFLAKE);
        assertThatThrownBy(() -> generator.nextId(new Assigned()))
                .isInstanceOf(IdGenException.class)
                .hasMessageContaining("outside an insert");
    }

    @Test
    void withIdTypeNoneOnlyTheRowGetsAnId() {
        GlobalConfigUtils.getGlobalConfig(shop.configuration).getDbConfig().setIdType(IdType.NONE);
        shop.createTable("orders", shop.autoIncrement());
        shop.list("orders");
        shop.allocator.sequence("orders").skipPast(500);
        Untyped order = new Untyped();

        shop.with(UntypedMapper.class, mapper -> mapper.insert(order));

        assertThat(shop.rows("orders")).containsExactly("501:untyped");
        assertThat(order.id).isNull();
    }

    @Test
    void theApplicationsOwnGeneratorServesWhatIdgenLeavesAlone() {
        SegmentIdentifierGenerator generator = new SegmentIdentifierGenerator(shop.plugin, entity -> 4711L);
        generateWith(generator);
        shop.set("idgen.mybatis.exclude-tables", "orders");

        shop.with(AssignedMapper.class, mapper -> mapper.insert(new Assigned()));

        assertThat(shop.rows("orders")).containsExactly("4711:assigned");
        assertThat(generator.nextId(null)).isEqualTo(4711L);
    }

    @Test
    void withoutTheGeneratorAssignedIdsStayAsTheyWere() {
        Assigned plain = new Assigned();
        Assigned custom = new Assigned();
        shop.with(AssignedMapper.class, mapper -> {
            mapper.custom(custom);
            mapper.insert(plain);
        });

        assertThat(custom.id).isGreaterThan(SMALLEST_SNOWFLAKE);
        assertThat(shop.rows("orders")).containsExactly(custom.id + ":assigned", plain.id + ":assigned");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEntityAgreesWithItsRowAlthoughTheInsertOmitsTheId(boolean assignId) {
        shop.list("orders");
        if (assignId) {
            generateWith(new SegmentIdentifierGenerator(shop.plugin));
        }
        List<Assigned> orders = Stream.iterate(0, i -> i < 7, i -> i + 1)
                .map(i -> i == 3 ? new Assigned() {} : new Assigned())
                .toList();
        IntStream.range(0, orders.size()).forEach(i -> orders.get(i).customer = "c" + i);
        Assigned skipped = new Assigned();
        skipped.customer = null;

        shop.with(AssignedMapper.class, mapper -> {
            mapper.omitting(orders.get(0));
            mapper.selective(orders.get(1));
            mapper.omittingEach(List.of(orders.get(2), skipped, orders.get(3)));
            mapper.pair(orders.get(4), orders.get(5));
            mapper.under(orders.get(0), orders.get(6));
        });

        assertThat(orders).allMatch(order -> order.id < SMALLEST_SNOWFLAKE);
        assertThat(shop.rows("orders"))
                .containsExactlyInAnyOrderElementsOf(orders.stream()
                        .map(order -> order.id + ":" + order.customer)
                        .toList());
    }

    @Test
    void anUnlistedTableLeavesAMissingKeyToTheDatabase() {
        shop.createTable("wallet", "user_id bigint primary key");

        assertThatThrownBy(() -> shop.with(WalletMapper.class, mapper -> mapper.insert(new Wallet())))
                .hasRootCauseInstanceOf(SQLException.class);
        assertThatThrownBy(() -> shop.with(AssignedMapper.class, mapper -> mapper.omitting(new Assigned())))
                .hasRootCauseInstanceOf(SQLException.class);
    }

    @Test
    void theGeneratorIsARequestAlsoBesideAList() {
        generateWith(new SegmentIdentifierGenerator(shop.plugin));
        shop.list("bills");
        Assigned preset = new Assigned();
        preset.id = 2L;
        Assigned root = new Assigned();
        root.id = 0L;

        shop.with(
                AssignedMapper.class,
                mapper -> List.of(new Assigned(), preset, root, new Assigned()).forEach(mapper::insert));

        assertThat(shop.rows("orders")).containsExactly("0:assigned", "1:assigned", "2:assigned", "3:assigned");
    }

    @ParameterizedTest
    @CsvSource({"SIMPLE, orders", "BATCH, orders", "SIMPLE, bills"})
    void anAssignedIdLosesNoRowToAnImport(ExecutorType executor, String listed) {
        shop.list(listed);
        generateWith(new SegmentIdentifierGenerator(shop.plugin));
        shop.with(AssignedMapper.class, mapper -> mapper.insert(new Assigned()));
        shop.database.execute("insert into orders values (2, 'imported'), (3, 'imported')");
        String upsert = upsertOf(Shop.BINDING);
        Assigned order = new Assigned();

        assertThatThrownBy(() -> shop.commit(executor, session -> session.insert(upsert, order)))
                .hasMessageContaining("already taken");
        shop.commit(executor, session -> session.insert(upsert, order));

        assertThat(shop.rows("orders")).containsExactly("1:assigned", "2:imported", "3:imported", "4:assigned");
        assertThat(order.id).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whenOneUpsertOfABatchFailsAnEarlierEntityKeepsItsIdOnlyIfItIsWritten(boolean goesOn) {
        shop.list("orders");
        generateWith(new SegmentIdentifierGenerator(shop.plugin));
        shop.with(AssignedMapper.class, mapper -> mapper.insert(new Assigned()));
        shop.database.execute("insert into orders values (3, 'imported')");
        String upsert = upsertOf(Shop.BINDING);
        Assigned earlier = new Assigned();

        try (SqlSession session = shop.open(ExecutorType.BATCH)) {
            session.insert(upsert, earlier);
            assertThatThrownBy(() -> session.insert(upsert, new Assigned())).hasMessageContaining("already taken");
            if (goesOn) {
                session.commit();
            }
        }

        assertThat(shop.rows("orders").contains("2:assigned")).isEqualTo(goesOn);
        assertThat(earlier.id).isEqualTo(goesOn ? Long.valueOf(2) : null);
    }

    @Test
    void anEntityThatIsPassedTwiceDoesNotCollideWithItself() {
        shop.list("orders");
        generateWith(new SegmentIdentifierGenerator(shop.plugin));
        Assigned first = new Assigned();
        Assigned second = new Assigned();

        shop.run(shop.statement("", shop.ignoring(Shop.BINDING_EACH)), List.of(first, first));
        // PostgreSQL refuses to update a row twice.
        shop.run(upsertOf(Shop.BINDING_EACH), shop.isPostgres() ? List.of(second) : List.of(second, second));

        assertThat(List.of(first.id, second.id)).containsExactly(1L, 2L);
        assertThat(shop.rows("orders")).hasSize(2);
    }

    private String upsertOf(String insert) {
        String update = shop.isPostgres() ? " on conflict (id) do update set" : " on duplicate key update";
        return shop.statement("", engine == Engine.H2 ? shop.ignoring(insert) : insert + update + " customer = 'new'");
    }

    @Test
    void aFormatServesAssignedIdsWithOrWithoutTheGenerator() {
        shop.createTable("orders", "id varchar(30) primary key");
        shop.set("idgen.mybatis.formats.orders.format", "INV-{000}");
        List<Invoice> invoices = List.of(new Invoice(), new Invoice(), new Invoice(), new Invoice());
        invoices.get(1).id = "";
        shop.with(InvoiceMapper.class, mapper -> mapper.insert(invoices.get(0)));
        generateWith(new SegmentIdentifierGenerator(shop.plugin));
        shop.with(InvoiceMapper.class, mapper -> mapper.insert(invoices.get(1)));
        shop.with(InvoiceMapper.class, mapper -> mapper.all(invoices.subList(2, 4)));

        assertThat(invoices)
                .extracting(invoice -> invoice.id)
                .containsExactly("INV-001", "INV-002", "INV-003", "INV-004");
        assertThat(shop.rows("orders"))
                .isEqualTo(invoices.stream()
                        .map(invoice -> invoice.id + ":invoice")
                        .toList());
        assertThatThrownBy(() -> shop.with(AssignedMapper.class, mapper -> mapper.insert(new Assigned())))
                .hasMessageContaining("Make it a String");
    }

    @Test
    void worksBesideTheTenantInterceptor() {
        shop.list("orders");
        shop.createTable("orders", "id bigint primary key, tenant_id int");
        addPlugin(new TenantLineInnerInterceptor(() -> new LongValue(7)));
        Auto auto = new Auto();
        List<Order> orders = Order.of("a", "b");
        shop.with(AutoMapper.class, mapper -> mapper.insert(auto));
        shop.insert(Shop.OMITTING_EACH, orders);

        assertThat(List.of(auto.id, orders.get(0).getId(), orders.get(1).getId()))
                .containsExactly(1L, 2L, 3L);
        assertThat(shop.rows("orders")).containsExactly("1:auto", "2:a", "3:b");
        if (engine != Engine.H2) {
            // The interceptor parses the guard that idgen adds.
            String update = (shop.isPostgres() ? " on conflict (id) do update set" : " on duplicate key update")
                    + " customer = 'x'";
            shop.run(shop.statement("", Shop.OMITTING + update), new Order("c"));
            shop.run(shop.statement("", Shop.BINDING_EACH + update), List.of(new Order("d"), new Order(1L, "e")));
            assertThat(shop.rows("orders")).startsWith("1:x").endsWith("4:c", "5:d");
        }
        assertThat(shop.database.queryLongs("select distinct tenant_id from orders"))
                .containsExactly(7L);
    }

    @Test
    void followsDynamicTableNames() {
        generateWith(new SegmentIdentifierGenerator(shop.plugin));
        shop.database.execute("drop table orders");
        shop.createTable("orders_2027", "id bigint primary key");
        shop.database.execute("insert into orders_2027 values (195, 'old')");
        shop.createTable("orders_2028", "id bigint primary key");
        AtomicInteger year = new AtomicInteger(2027);
        addPlugin(new DynamicTableNameInnerInterceptor((sql, table) -> table + "_" + year));
        shop.with(AssignedMapper.class, mapper -> mapper.insert(new Assigned()));
        shop.with(AutoMapper.class, mapper -> List.of(new Auto(), new Auto()).forEach(mapper::insert));
        String statement = shop.statement(Shop.ID, Shop.OMITTING);
        shop.commit(session -> {
            session.insert(statement, new Order("a"));
            year.set(2028);
            session.insert(statement, new Order("b"));
        });

        assertThat(shop.rows("orders_2027"))
                .containsExactly("195:old", "196:assigned", "197:auto", "198:auto", "199:a");
        assertThat(shop.rows("orders_2028")).containsExactly("1:b");
    }
}
