package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.TenantId;
import org.hibernate.engine.jdbc.connections.spi.AbstractDataSourceBasedMultiTenantConnectionProviderImpl;
import org.junit.jupiter.api.Test;

class TenancyTest extends FactoryFixture {
    private static final String ORDERS = "create table orders (id bigint primary key)";

    @OnServers
    void eachTenantsDatabaseIsReadAtItsFirstUse(Engine engine) {
        TestDatabase fresh = use(engine);
        TestDatabase adopted = use(engine);
        TestDatabase counters = use(engine);
        createTables(fresh, ORDERS);
        createTables(adopted, ORDERS, "insert into orders values (1), (2), (3), (195)");
        connectThrough(
                "hibernate.multi_tenant_connection_provider", new Tenants(Map.of("fresh", fresh, "adopted", adopted)));
        settings.put("idgen.datasource", counters.unpooled());
        SessionFactory factory = factory(Order.class);

        List.of("fresh", "adopted", "fresh").forEach(tenant -> persistAs(factory, tenant, new Order()));

        assertThat(fresh.queryLongs("select id from orders order by id")).containsExactly(1L, 197L);
        assertThat(adopted.queryLong("select max(id) from orders")).isEqualTo(196);
    }

    @Test
    void eachTenantsBusinessNumbersAreRead() {
        TestDatabase fresh = use(Engine.H2);
        TestDatabase adopted = use(Engine.H2);
        String tickets = "create table Ticket (id varchar(9) primary key)";
        createTables(fresh, tickets);
        createTables(adopted, tickets, "insert into Ticket values ('T-195')");
        connectThrough(
                "hibernate.multi_tenant_connection_provider", new Tenants(Map.of("fresh", fresh, "adopted", adopted)));
        settings.put("idgen.datasource", fresh.unpooled());
        SessionFactory factory = factory(BusinessNumberTest.Ticket.class);
        BusinessNumberTest.Ticket second = new BusinessNumberTest.Ticket();

        persistAs(factory, "fresh", new BusinessNumberTest.Ticket());
        persistAs(factory, "adopted", second);

        assertThat(second.id).isEqualTo("T-196");
    }

    @Test
    void aDatabasePerTenantNeedsTheCountersDatabaseNamed() {
        TestDatabase only = use(Engine.H2);
        createTables(only, ORDERS);
        connectThrough("hibernate.multi_tenant_connection_provider", new Tenants(Map.of("only", only)));
        assertThatThrownBy(() -> factory(Order.class)).hasMessageContainingAll("tenant", "idgen.datasource");

        settings.put("idgen.datasource.url", only.url());
        settings.put("idgen.datasource.username", only.user());
        settings.put("idgen.datasource.password", only.password());
        persistAs(factory(Order.class), "only", new Order());

        assertThat(counter(only, "orders")).isPositive();
    }

    @Entity(name = "Shared")
    static class Shared {
        @Id
        @SegmentId
        Long id;

        @TenantId
        String tenant;
    }

    @Test
    void tenantsInOneTableStartAboveEachOthersRows() {
        TestDatabase database = use(Engine.H2);
        SessionFactory factory = factory(Shared.class);
        database.execute("insert into Shared (id, tenant) values (41, 'b')");

        persistAs(factory, "a", new Shared());
        persistAs(factory, "b", new Shared());

        assertThat(database.queryLongs("select id from Shared order by id")).containsExactly(41L, 42L, 43L);
    }

    private static void persistAs(SessionFactory factory, Object tenant, Object entity) {
        try (Session session = factory.withOptions().tenantIdentifier(tenant).openSession()) {
            session.beginTransaction();
            session.persist(entity);
            session.getTransaction().commit();
        }
    }

    private static final class Tenants extends AbstractDataSourceBasedMultiTenantConnectionProviderImpl<String> {
        private final Map<String, TestDatabase> databases;

        Tenants(Map<String, TestDatabase> databases) {
            this.databases = databases;
        }

        @Override
        protected DataSource selectAnyDataSource() {
            return databases.values().iterator().next().unpooled();
        }

        @Override
        protected DataSource selectDataSource(String tenant) {
            return databases.get(tenant).unpooled();
        }
    }
}
