package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdAllocator;
import dev.idgen.StoreSetupException;
import dev.idgen.hibernate.SegmentId;
import dev.idgen.jdbc.TableSequence;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.Map;
import javax.sql.DataSource;
import org.hibernate.engine.jdbc.connections.spi.AbstractDataSourceBasedMultiTenantConnectionProviderImpl;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.orm.jpa.HibernatePropertiesCustomizer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** {@code allocator.sequence(key)} for a table whose rows only its writer can read. */
class UnreadableRowsTest extends ApplicationFixture {
    private static final String SEED = "insert into orders (id) values (195)";

    @Entity
    @Table(name = "orders")
    static class TextOrder {
        @Id
        @SegmentId
        String id;
    }

    private ApplicationContextRunner behindRouter() {
        AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return "tenant";
            }
        };
        router.setTargetDataSources(Map.of("tenant", database.unpooled()));
        return application()
                .withBean(DataSource.class, () -> router)
                .withPropertyValues(login("idgen.datasource", database));
    }

    private static void assertRefused(BeanFactory beans, String reason) {
        assertThatThrownBy(() -> next(beans))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContainingAll(reason, "idgen.keys.orders.start-above");
    }

    @Test
    void behindARouterAnEntitysNewKeyIsRefusedUntilTheEntityHasDrawn() {
        database.execute(ORDERS, SEED);
        jpa(behindRouter()).run(context -> {
            assertRefused(context, "which database");
            assertThat(persist(context)).isEqualTo(196);
            assertThat(next(context)).isEqualTo(197);
        });
        jpa(behindRouter()).run(context -> assertThat(next(context)).isGreaterThan(197));
    }

    @Test
    void behindARouterAListedTablesNewKeyIsRefusedUntilAMapperHasDrawn() {
        database.execute(ORDERS, SEED);
        myBatis(behindRouter())
                .withPropertyValues("idgen.mybatis.tables=orders")
                .run(context -> {
                    assertRefused(context, "which database");
                    assertThat(insert(context)).isEqualTo(196);
                });
    }

    @Test
    void behindARouterATableSequenceOnAnEmptyTableAndAKeyWithoutATableNeedNoSetting() {
        database.execute(ORDERS);
        jpa(behindRouter()).withPropertyValues("idgen.mybatis.tables=*").run(context -> {
            IdAllocator ids = context.getBean(IdAllocator.class);
            assertThat(TableSequence.of(ids, context.getBean(DataSource.class), "orders", "id")
                            .next())
                    .isOne();
            assertThat(ids.sequence("tickets").next()).isOne();
        });
    }

    @Test
    void withADatabaseForEachTenantANewKeyIsRefused() {
        database.execute(ORDERS, SEED);
        var tenants = new AbstractDataSourceBasedMultiTenantConnectionProviderImpl<String>() {
            @Override
            protected DataSource selectAnyDataSource() {
                return database.unpooled();
            }

            @Override
            protected DataSource selectDataSource(String tenant) {
                return database.unpooled();
            }
        };
        HibernatePropertiesCustomizer perTenant =
                properties -> properties.put("hibernate.multi_tenant_connection_provider", tenants);
        jpa(application())
                .withBean(HibernatePropertiesCustomizer.class, () -> perTenant)
                .run(context -> assertRefused(context, "which database"));
    }

    @Test
    void aTextColumnWithRowsNeedsAStartValue() {
        database.execute("create table orders (id varchar(20) primary key)", SEED);
        ApplicationContextRunner application = jpa(application(), TextOrder.class);

        application.run(context -> assertRefused(context, "text column"));
        application
                .withPropertyValues("idgen.keys.orders.start-above=195")
                .run(context -> assertThat(next(context)).isEqualTo(196));
    }

    @Test
    void anEmptyTextColumnNeedsNone() {
        database.execute("create table orders (id varchar(20) primary key)");
        jpa(application(), TextOrder.class)
                .run(context -> assertThat(next(context)).isOne());
    }
}
