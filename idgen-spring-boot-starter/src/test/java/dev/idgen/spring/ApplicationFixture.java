package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import dev.idgen.spring.internal.config.SetupFailureAnalyzer;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import org.apache.ibatis.session.SqlSessionFactory;
import org.junit.jupiter.api.AutoClose;
import org.mybatis.spring.boot.autoconfigure.MybatisAutoConfiguration;
import org.mybatis.spring.mapper.MapperFactoryBean;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.boot.autoconfigure.transaction.TransactionAutoConfiguration;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** Small applications on a database of their own. */
public abstract class ApplicationFixture {
    protected static final String ORDERS = "create table orders (id bigint primary key, customer varchar(50))";

    @AutoClose
    protected final TestDatabase database = Engine.H2.newDatabase();

    @Configuration(proxyBeanMethods = false)
    static class Mappers {
        @Bean
        MapperFactoryBean<OrderMapper> orderMapper(SqlSessionFactory factory) {
            MapperFactoryBean<OrderMapper> mapper = new MapperFactoryBean<>(OrderMapper.class);
            mapper.setSqlSessionFactory(factory);
            return mapper;
        }
    }

    protected static ApplicationContextRunner withoutDatabase() {
        return new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(IdgenAutoConfiguration.class));
    }

    protected static ApplicationContextRunner applicationOn(TestDatabase database) {
        return withoutDatabase()
                .withConfiguration(AutoConfigurations.of(
                        DataSourceAutoConfiguration.class,
                        DataSourceTransactionManagerAutoConfiguration.class,
                        TransactionAutoConfiguration.class))
                .withPropertyValues(login("spring.datasource", database));
    }

    protected ApplicationContextRunner application() {
        return applicationOn(database);
    }

    protected static ApplicationContextRunner jpa(ApplicationContextRunner application) {
        return jpa(application, Order.class);
    }

    protected static ApplicationContextRunner jpa(ApplicationContextRunner application, Class<?> entity) {
        return application
                .withConfiguration(AutoConfigurations.of(HibernateJpaAutoConfiguration.class))
                .withBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(entity.getName()))
                .withPropertyValues("spring.jpa.hibernate.ddl-auto=none");
    }

    protected static ApplicationContextRunner myBatis(ApplicationContextRunner application) {
        return application
                .withConfiguration(AutoConfigurations.of(MybatisAutoConfiguration.class))
                .withUserConfiguration(Mappers.class);
    }

    protected static String[] login(String prefix, TestDatabase database) {
        return new String[] {
            prefix + ".url=" + database.url(),
            prefix + ".username=" + database.user(),
            prefix + ".password=" + database.password()
        };
    }

    protected static long next(BeanFactory beans) {
        return beans.getBean(IdAllocator.class).sequence("orders").next();
    }

    protected static long persist(EntityManagerFactory factory) {
        Order order = new Order();
        try (EntityManager entities = factory.createEntityManager()) {
            entities.getTransaction().begin();
            entities.persist(order);
            entities.getTransaction().commit();
        }
        return order.id;
    }

    protected static long persist(BeanFactory beans) {
        return persist(beans.getBean(EntityManagerFactory.class));
    }

    protected static long insert(OrderMapper mapper) {
        Order order = new Order();
        mapper.insert(order);
        return order.id;
    }

    protected static long insert(BeanFactory beans) {
        return insert(beans.getBean(OrderMapper.class));
    }

    protected static long counter(TestDatabase database) {
        return database.queryLong("select max_id from idgen_segment where name = 'orders'");
    }

    protected static boolean hasCounterTable(TestDatabase database) {
        return database.queryLong(
                        "select count(*) from information_schema.tables where lower(table_name) = 'idgen_segment'")
                > 0;
    }

    /** What Boot would print for the failed start. */
    protected static String report(AssertableApplicationContext context) {
        assertThat(context).hasFailed();
        FailureAnalysis analysis = new SetupFailureAnalyzer().analyze(context.getStartupFailure());
        assertThat(analysis)
                .as("the analysis of %s", context.getStartupFailure())
                .isNotNull();
        return analysis.getDescription() + "\n" + analysis.getAction();
    }
}
