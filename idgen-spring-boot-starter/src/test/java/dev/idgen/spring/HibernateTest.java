package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdAllocator;
import dev.idgen.StoreSetupException;
import dev.idgen.hibernate.SegmentId;
import dev.idgen.hibernate.SegmentIdGenerator;
import dev.idgen.jdbc.TableSequence;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.hibernate.annotations.GenericGenerator;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.orm.hibernate5.LocalSessionFactoryBean;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

class HibernateTest extends ApplicationFixture {
    @Entity
    @Table(name = "invoices")
    static class Invoice {
        @Id
        @GeneratedValue(generator = "ids")
        @SuppressWarnings({"deprecation", "removal"}) // Older entities are written like this.
        @GenericGenerator(name = "ids", type = SegmentIdGenerator.class)
        Long id;
    }

    @Entity
    @Table(name = "tickets")
    static class Ticket {
        @Id
        @GeneratedValue
        Long id;
    }

    @FullTier
    @Test
    void entitiesMappersAndBeansShareOneAllocatorAndAutoIncrementIsNotUsed() {
        try (TestDatabase mysql = Engine.MYSQL.newDatabase()) {
            mysql.execute("create table orders (id bigint auto_increment primary key, customer varchar(50))");
            myBatis(jpa(applicationOn(mysql)))
                    .withPropertyValues("idgen.keys.orders.start-above=500")
                    .run(context -> assertThat(
                                    List.of(insert(context), persist(context), next(context), insert(context)))
                            .containsExactly(501L, 502L, 503L, 504L));
            assertThat(mysql.queryLongs("select id from orders order by id")).containsExactly(501L, 502L, 504L);
        }
    }

    @Test
    void everyFactoryDrawsFromTheAllocator() {
        try (TestDatabase other = Engine.H2.newDatabase()) {
            application()
                    .withBean("first", LocalContainerEntityManagerFactoryBean.class, () -> factoryOn(database))
                    .withBean("second", LocalContainerEntityManagerFactoryBean.class, () -> factoryOn(other))
                    .run(context -> {
                        assertThat(persist(context.getBean("first", EntityManagerFactory.class)))
                                .isEqualTo(1);
                        EntityManagerFactory second = context.getBean("second", EntityManagerFactory.class);
                        assertThat(persist(second)).isEqualTo(2);
                        try (EntityManager entities = second.createEntityManager()) {
                            entities.persist(new Invoice());
                        }
                        assertThat(context.getBean(IdAllocator.class)
                                        .sequence("invoices")
                                        .next())
                                .isEqualTo(2);
                        assertThat(hasCounterTable(other)).isFalse();
                    });
        }
    }

    @Entity
    @Table(name = "orders")
    static class ArchivedOrder {
        @Id
        @SegmentId(key = "archive")
        Long id;
    }

    @Test
    void unitsThatGiveOneTableNameTwoKeysStopStartUpUntilItIsExcluded() {
        try (TestDatabase other = Engine.H2.newDatabase()) {
            ApplicationContextRunner application = myBatis(application())
                    .withBean("first", LocalContainerEntityManagerFactoryBean.class, () -> factoryOn(database))
                    .withBean("second", LocalContainerEntityManagerFactoryBean.class, () -> {
                        LocalContainerEntityManagerFactoryBean factory = factoryOn(other);
                        factory.setManagedTypes(PersistenceManagedTypes.of(ArchivedOrder.class.getName()));
                        return factory;
                    });
            application.run(context -> assertThat(report(context))
                    .contains("named orders", "\"archive\"", "idgen.mybatis.exclude-tables"));
            application
                    .withPropertyValues("idgen.mybatis.exclude-tables=orders")
                    .run(context -> {
                        assertThat(persist(context.getBean("first", EntityManagerFactory.class)))
                                .isEqualTo(1);
                        SqlSessionTemplate session = context.getBean(SqlSessionTemplate.class);
                        session.getConfiguration().addMapper(InvoiceMapper.class);
                        assertThat(session.getMapper(InvoiceMapper.class).insert())
                                .isEqualTo(1);
                    });
        }
    }

    @Test
    void aTableSequenceMayNotStartASecondCounterBesideItsEntitys() {
        LocalContainerEntityManagerFactoryBean factory = factoryOn(database);
        factory.setManagedTypes(PersistenceManagedTypes.of(ArchivedOrder.class.getName()));
        application()
                .withBean(LocalContainerEntityManagerFactoryBean.class, () -> factory)
                .run(context -> {
                    IdAllocator ids = context.getBean(IdAllocator.class);
                    DataSource shop = context.getBean(DataSource.class);

                    assertThatThrownBy(() ->
                                    TableSequence.of(ids, shop, "ORDERS", "id").next())
                            .isInstanceOf(StoreSetupException.class)
                            .hasMessageContainingAll("\"archive\"", "fifth argument");
                    assertThat(TableSequence.of(ids, shop, "orders", "id", "archive")
                                    .next())
                            .isEqualTo(1);
                });
    }

    interface InvoiceMapper {
        @Insert("insert into invoices (id) values (7)")
        int insert();
    }

    private static LocalContainerEntityManagerFactoryBean factoryOn(TestDatabase database) {
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(database.unpooled());
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(PersistenceManagedTypes.of(Order.class.getName(), Invoice.class.getName()));
        factory.setJpaPropertyMap(Map.of("hibernate.hbm2ddl.auto", "create"));
        return factory;
    }

    @Test
    void aNativeSessionFactoryDrawsFromTheAllocator() {
        database.execute(ORDERS);
        LocalSessionFactoryBean factory = new LocalSessionFactoryBean();
        factory.setDataSource(database.unpooled());
        factory.setAnnotatedClasses(Order.class);
        application()
                .withBean(LocalSessionFactoryBean.class, () -> factory)
                .run(context ->
                        assertThat(List.of(next(context), persist(context))).containsExactly(1L, 2L));
    }

    @Test
    void aFactoryThatWasBuiltOutOfSightStopsStartUp() {
        LocalContainerEntityManagerFactoryBean factory = factoryOn(database);
        factory.afterPropertiesSet();
        application()
                .withBean("hidden", EntityManagerFactory.class, factory::getObject)
                .run(context -> assertThat(report(context)).contains("\"hidden\"", "idgen.allocator"));
    }

    @Test
    void anUneditedEntityIsTakenOverByASetting() {
        LocalContainerEntityManagerFactoryBean factory = factoryOn(database);
        factory.setManagedTypes(PersistenceManagedTypes.of(Ticket.class.getName()));
        application()
                .withBean(LocalContainerEntityManagerFactoryBean.class, () -> factory)
                .withPropertyValues(
                        "idgen.hibernate.replace[0]=table",
                        "idgen.hibernate.replace[1]=auto",
                        "idgen.keys.tickets.start-above=70")
                .run(context -> {
                    Ticket ticket = new Ticket();
                    try (EntityManager entities =
                            context.getBean(EntityManagerFactory.class).createEntityManager()) {
                        entities.persist(ticket);
                    }
                    assertThat(ticket.id).isEqualTo(71);
                });
    }

    @Test
    void whenSwitchedOffNoEntityStartsCountersOfItsOwn() {
        database.execute(ORDERS);
        jpa(application()).withPropertyValues("idgen.enabled=false").run(context -> {
            assertThatThrownBy(() -> persist(context)).hasMessageContaining("idgen.enabled is false");
            assertThat(hasCounterTable(database)).isFalse();
        });
    }
}
