package dev.idgen.wrappers;

import dev.idgen.IdAllocator;
import dev.idgen.hibernate.SegmentId;
import dev.idgen.jdbc.TableSequence;
import dev.idgen.spring.IdgenAutoConfiguration;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.mybatis.spring.SqlSessionTemplate;
import org.mybatis.spring.boot.autoconfigure.MybatisAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A Spring Boot application that stores orders in each of the ways that idgen serves. */
final class Shop {
    /** The id of the one order that is there before idgen comes. */
    static final long EXISTING = 5000;

    enum Writer {
        HIBERNATE,
        MYBATIS,
        MYBATIS_UPSERT,
        MYBATIS_UPSERT_WITH_ID,
        MYBATIS_IGNORE,
        JDBC
    }

    @Entity
    @Table(name = "orders")
    static class Order {
        @Id
        @SegmentId
        Long id;

        String code;
        int amount;
    }

    interface OrderMapper {
        String VALUES = " into orders (code, amount) values (#{code}, #{amount})";

        @Insert("insert" + VALUES)
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void insert(Order order);

        @Insert("insert" + VALUES + " on duplicate key update amount = values(amount)")
        void upsertInMySql(Order order);

        @Insert("insert" + VALUES + " on conflict (code) do update set amount = excluded.amount")
        void upsertInPostgres(Order order);

        @Insert("insert into orders (id, code, amount) values (#{id}, #{code}, #{amount})"
                + " on duplicate key update amount = values(amount)")
        void upsertWithIdInMySql(Order order);

        @Insert("insert into orders (id, code, amount) values (#{id}, #{code}, #{amount})"
                + " on conflict (id) do update set amount = excluded.amount")
        void upsertWithIdInPostgres(Order order);

        @Insert("insert ignore" + VALUES)
        void ignoreInMySql(Order order);

        @Insert("insert" + VALUES + " on conflict do nothing")
        void ignoreInPostgres(Order order);
    }

    private final ApplicationContext context;
    private final boolean postgres;
    private final OrderMapper mapper;

    private Shop(ApplicationContext context, Engine engine) {
        this.context = context;
        this.postgres = engine == Engine.POSTGRESQL;
        SqlSessionTemplate session = context.getBean(SqlSessionTemplate.class);
        session.getConfiguration().addMapper(OrderMapper.class);
        this.mapper = session.getMapper(OrderMapper.class);
    }

    static void createTables(TestDatabase database) {
        String id = database.engine() == Engine.POSTGRESQL ? "bigserial" : "bigint auto_increment";
        database.execute(
                "create table orders (id " + id + " primary key, code varchar(40) unique, amount integer)",
                "insert into orders values (" + EXISTING + ", 'existing', 0)");
    }

    /** Starts the application, and stops it afterwards, together with its DataSource. */
    static void run(Engine engine, Supplier<DataSource> dataSource, Consumer<Shop> work) {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        IdgenAutoConfiguration.class,
                        HibernateJpaAutoConfiguration.class,
                        MybatisAutoConfiguration.class))
                .withBean("dataSource", DataSource.class, dataSource)
                .withBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(Order.class.getName()))
                .withPropertyValues(
                        "idgen.mybatis.tables=orders", "idgen.timeout=60s", "idgen.jdbc.statement-timeout=60s")
                .run(context -> work.accept(new Shop(context, engine)));
    }

    /** Stores one order in a transaction of its own, and returns its id. */
    Long store(Writer writer, String code, int amount) {
        return transactions().execute(unused -> write(writer, code, amount));
    }

    void inTransaction(Runnable work) {
        transactions().executeWithoutResult(unused -> work.run());
    }

    private TransactionTemplate transactions() {
        return new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
    }

    JdbcTemplate jdbc() {
        return new JdbcTemplate(context.getBean(DataSource.class));
    }

    /** Like {@link #store}, in the caller's transaction. */
    Long write(Writer writer, String code, int amount) {
        Order order = new Order();
        order.code = code;
        order.amount = amount;
        Consumer<Order> insert = switch (writer) {
            case HIBERNATE ->
                SharedEntityManagerCreator.createSharedEntityManager(context.getBean(EntityManagerFactory.class))
                        ::persist;
            case MYBATIS -> mapper::insert;
            case MYBATIS_UPSERT -> postgres ? mapper::upsertInPostgres : mapper::upsertInMySql;
            case MYBATIS_UPSERT_WITH_ID -> postgres ? mapper::upsertWithIdInPostgres : mapper::upsertWithIdInMySql;
            case MYBATIS_IGNORE -> postgres ? mapper::ignoreInPostgres : mapper::ignoreInMySql;
            case JDBC -> this::insertWithJdbc;
        };
        insert.accept(order);
        return order.id != null
                ? order.id
                : jdbc().queryForObject("select id from orders where code = ?", Long.class, code);
    }

    private void insertWithJdbc(Order order) {
        order.id = TableSequence.of(
                        context.getBean(IdAllocator.class), context.getBean(DataSource.class), "orders", "id")
                .next();
        jdbc().update("insert into orders (id, code, amount) values (?, ?, ?)", order.id, order.code, order.amount);
    }
}
