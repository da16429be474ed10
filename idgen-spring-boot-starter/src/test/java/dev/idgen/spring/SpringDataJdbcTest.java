package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdAllocator;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.jdbc.TableSequence;
import dev.idgen.testing.Engine;
import dev.idgen.testing.EngineSource;
import dev.idgen.testing.TestDatabase;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.JdbcTemplateAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.jdbc.repository.config.AbstractJdbcConfiguration;
import org.springframework.data.jdbc.repository.config.EnableJdbcRepositories;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.ListCrudRepository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.core.namedparam.SqlParameterSource;
import org.springframework.transaction.support.TransactionTemplate;

/** The classes are named after their tables. */
class SpringDataJdbcTest extends ApplicationFixture {

    @Table
    record Cart(@Id Long id, String customer, List<Line> lines) {}

    record Line(@Id Integer id, String item, Set<Note> notes) {}

    record Note(String text) {}

    static class Orders {
        @Id
        long id;

        String customer = "Ada";
    }

    static class Bag {
        @Id
        Long id;

        String owner = "Ada";
        List<Thing> things = new ArrayList<>();
    }

    static class Thing {
        @Id
        Long id;

        String name = "tea";
    }

    record Token(@Id UUID id, String owner) {}

    record Wallet(@Id Long userId, String owner) {}

    record Invoice(@Id String id, int total) {}

    interface Carts extends ListCrudRepository<Cart, Long> {}

    @Configuration(proxyBeanMethods = false)
    @EnableJdbcRepositories(considerNestedRepositories = true)
    static class Repositories extends AbstractJdbcConfiguration {
        @Override
        protected Collection<String> getMappingBasePackages() {
            return List.of();
        }
    }

    /** Records the batches that ask the database for no keys. */
    static class Batches extends NamedParameterJdbcTemplate {
        final List<Integer> sizes = new CopyOnWriteArrayList<>();

        Batches(DataSource dataSource) {
            super(dataSource);
        }

        @Override
        public int[] batchUpdate(String sql, SqlParameterSource[] rows) {
            if (sql.toLowerCase(Locale.ROOT).startsWith("insert")) {
                sizes.add(rows.length);
            }
            return super.batchUpdate(sql, rows);
        }
    }

    private static ApplicationContextRunner dataJdbc(ApplicationContextRunner application) {
        return application
                .withConfiguration(AutoConfigurations.of(JdbcTemplateAutoConfiguration.class))
                .withBean(Batches.class)
                .withUserConfiguration(Repositories.class);
    }

    private static JdbcAggregateTemplate template(ApplicationContext context) {
        return context.getBean(JdbcAggregateTemplate.class);
    }

    private static long save(ApplicationContext context) {
        return template(context).save(new Orders()).id;
    }

    private static Cart cart(String customer, String... items) {
        return new Cart(
                null,
                customer,
                Stream.of(items)
                        .map(item -> new Line(null, item, Set.of(new Note("fresh"))))
                        .toList());
    }

    @ParameterizedTest
    @EngineSource({Engine.H2, Engine.MYSQL, Engine.POSTGRESQL})
    void recordsAndTheirChildrenGetIdsInOneBatchForEachTable(Engine engine) {
        try (TestDatabase shop = engine.newDatabase()) {
            shop.execute(
                    "create table cart (id bigint primary key, customer varchar(20))",
                    "create table line (id int primary key, item varchar(20), cart bigint, cart_key int)",
                    "create table note (line int, text varchar(20))",
                    "insert into cart (id) values (195)",
                    "insert into line (id) values (40)");
            dataJdbc(applicationOn(shop))
                    .withPropertyValues("spring.datasource.hikari.maximum-pool-size=1")
                    .run(context -> {
                        Carts carts = context.getBean(Carts.class);
                        List<Cart> saved = carts.saveAll(List.of(cart("Ada", "tea", "jam"), cart("Bob", "oat")));

                        assertThat(saved).map(Cart::id).containsExactly(196L, 197L);
                        assertThat(saved).flatMap(Cart::lines).map(Line::id).containsExactly(41, 42, 43);
                        assertThat(context.getBean(Batches.class).sizes).containsExactly(2, 3, 3);
                        assertThat(carts.findAllById(List.of(196L, 197L))).containsExactlyInAnyOrderElementsOf(saved);

                        List<Line> more = List.of(saved.get(1).lines().get(0), new Line(null, "fig", Set.of()));
                        Cart updated = carts.save(new Cart(197L, "Bob", more));
                        assertThat(updated.lines()).map(Line::id).containsExactlyInAnyOrder(43, 44);
                        assertThat(carts.findById(197L)).contains(updated);
                    });
        }
    }

    @Test
    void aTableThatGeneratesItsKeysIsLeftAloneUnlessItIsListedOrAnEntitys() {
        database.execute("create table orders (id bigint auto_increment primary key, customer varchar(50))");
        ApplicationContextRunner application =
                dataJdbc(application()).withPropertyValues("idgen.keys.orders.start-above=500");
        application.run(context -> assertThat(save(context)).isEqualTo(1));
        assertThat(hasCounterTable(database)).isFalse();

        jpa(application)
                .run(context -> assertThat(List.of(save(context), persist(context), next(context)))
                        .containsExactly(501L, 502L, 503L));
        application
                .withPropertyValues("idgen.mybatis.tables=orders")
                .run(context -> assertThat(save(context)).isGreaterThan(1500));
    }

    @Test
    void anExcludedTableNaturalKeysAndOtherTypesAreLeftAlone() {
        database.execute(ORDERS, "create table token (id uuid default random_uuid() primary key, owner varchar(20))");
        dataJdbc(application()).run(context -> {
            Orders natural = new Orders();
            natural.id = 4711;
            template(context).insert(natural);
            assertThat(template(context).save(new Token(null, "Ada")).id()).isNotNull();
        });
        dataJdbc(application())
                .withPropertyValues("idgen.mybatis.exclude-tables=orders")
                .run(context -> assertThatThrownBy(() -> save(context)).hasStackTraceContaining("NULL not allowed"));
        assertThat(hasCounterTable(database)).isFalse();
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anUnlistedTableGetsIdsOnlyForAPlainIdAndOnlyWhileNoneIsListed(CapturedOutput log) {
        database.execute(ORDERS, "create table wallet (user_id bigint primary key, owner varchar(20))");

        dataJdbc(application()).run(context -> {
            for (int call = 0; call < 2; call++) {
                assertThatThrownBy(() -> template(context).save(new Wallet(null, "Ada")))
                        .hasStackTraceContaining("NULL not allowed");
            }
        });
        dataJdbc(application())
                .withPropertyValues("idgen.mybatis.tables=wallet")
                .run(context -> {
                    assertThat(template(context).save(new Wallet(null, "Ada")).userId())
                            .isEqualTo(1);
                    assertThatThrownBy(() -> save(context)).hasStackTraceContaining("NULL not allowed");
                });

        assertThat(log.getAll()).containsOnlyOnce("its key USER_ID is not called id. To give it ids, list it in");
    }

    @Test
    void aListedTableWhoseIdIdgenCannotSetIsRefused() {
        database.execute("create table token (id uuid default random_uuid() primary key, owner varchar(20))");
        dataJdbc(application())
                .withPropertyValues("idgen.mybatis.tables=token")
                .run(context -> assertThatThrownBy(() -> template(context).save(new Token(null, "Ada")))
                        .hasStackTraceContaining("neither a whole number nor a String"));
    }

    @Test
    void afterACollisionTheObjectIsStillNewAndTheNextSaveSucceeds() {
        database.execute(ORDERS);
        dataJdbc(application()).run(context -> {
            save(context);
            database.execute("insert into orders select x, 'imported' from system_range(2, 50)");
            Orders order = new Orders();

            assertThatThrownBy(() -> template(context).save(order))
                    .hasStackTraceContaining(DuplicateKeyException.class.getName());
            assertThat(order.id).isZero();
            assertThat(template(context).save(order).id).isEqualTo(51);
        });
    }

    @Test
    void aPresetIdMovesTheCounter() {
        database.execute(ORDERS);
        dataJdbc(application()).run(context -> {
            Orders preset = new Orders();
            preset.id = save(context) + 1;
            template(context).insert(preset);
            assertThat(save(context)).isEqualTo(3);
        });
    }

    @Test
    void oneThatAnotherNodeHasIssuedCostsNothing() {
        database.execute(ORDERS);
        dataJdbc(application()).run(context -> {
            assertThat(save(context)).isEqualTo(1);
            Orders preset = new Orders();
            try (IdAllocator other = IdAllocator.create(JdbcSegmentStore.create(database.unpooled()))) {
                preset.id = other.sequence("orders").next();
            }
            template(context).insert(preset);
            assertThat(save(context)).isEqualTo(2);
        });
    }

    @Test
    void aTableWithAFormatGetsBusinessNumbersAboveThoseOfItsOtherTables() {
        database.execute(
                "create table invoice (id varchar(20) primary key, total int)",
                "create table invoice_old (id varchar(20) primary key)",
                "insert into invoice_old values ('INV-0040')");
        dataJdbc(application())
                .withPropertyValues(
                        "idgen.mybatis.formats.invoice.format=INV-{0000}",
                        "idgen.mybatis.formats[invoice_old].format=INV-{0000}")
                .run(context -> assertThat(
                                template(context).save(new Invoice(null, 5)).id())
                        .isEqualTo("INV-0041"));
    }

    @Test
    void afterAChildsInsertFailsTheWholeAggregateIsStillNew() {
        database.execute(
                "create table bag (id bigint primary key, owner varchar(20))",
                "create table thing (id bigint primary key, bag bigint, bag_key int, name varchar(3))");
        dataJdbc(application()).run(context -> {
            Bag bag = new Bag();
            Thing thing = new Thing();
            bag.things.add(thing);
            TransactionTemplate transaction = context.getBean(TransactionTemplate.class);
            Runnable save = () ->
                    transaction.executeWithoutResult(status -> template(context).save(bag));

            thing.name = "too long";
            assertThatThrownBy(save::run).hasStackTraceContaining("Value too long");
            assertThat(bag.id).isNull();
            assertThat(thing.id).isNull();

            thing.name = "jam";
            save.run();
            assertThat(database.queryLongs("select id from bag")).containsExactly(bag.id);
            assertThat(database.queryLongs("select id from thing where bag = " + bag.id))
                    .containsExactly(thing.id);
        });
    }

    @Test
    void eachSchemasTableIsReadBeforeItsFirstId() {
        database.execute(
                ORDERS,
                "create schema tenant",
                "create table tenant.orders (id bigint primary key, customer varchar(50))",
                "insert into tenant.orders select x, 'old' from system_range(1, 100)");
        dataJdbc(application())
                .withPropertyValues("spring.datasource.hikari.maximum-pool-size=1")
                .run(context -> {
                    assertThat(save(context)).isEqualTo(1);
                    context.getBean(JdbcTemplate.class).execute("set schema tenant");
                    assertThat(save(context)).isEqualTo(101);
                });
    }

    @Test
    void ownCodeCannotOpenASecondCounterForATableWithAnotherKey() {
        database.execute(ORDERS, "insert into orders (id) values (5)");
        dataJdbc(application())
                .withPropertyValues("idgen.mybatis.table-keys.orders*=documents")
                .run(context -> {
                    IdAllocator ids = context.getBean(IdAllocator.class);
                    DataSource shop = context.getBean(DataSource.class);
                    assertThat(save(context)).isEqualTo(6);

                    assertThatThrownBy(() ->
                                    TableSequence.of(ids, shop, "orders", "id").next())
                            .hasMessageContainingAll("table-keys", "\"documents\"", "fifth argument");
                    assertThat(TableSequence.of(ids, shop, "orders", "id", "documents")
                                    .next())
                            .isEqualTo(7);
                    assertThat(ids.sequence("orders_without_a_table").next()).isEqualTo(1);
                });
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void theKeysOfAggregatesAndTheirChildrenAreKnownToBeInUse(CapturedOutput log) {
        dataJdbc(application())
                .withPropertyValues(
                        "idgen.mybatis.tables=orders",
                        "idgen.keys.cart.step=5",
                        "idgen.keys.line.step=5",
                        "idgen.keys.carts.step=5")
                .run(context -> assertThat(log.getAll())
                        .contains("idgen.keys.carts.step\" matches no")
                        .containsOnlyOnce("matches no"));
    }
}
