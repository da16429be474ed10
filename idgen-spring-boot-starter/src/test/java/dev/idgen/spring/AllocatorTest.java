package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.mybatis.SegmentIdInterceptor;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.LocalServer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class AllocatorTest extends ApplicationFixture {
    @Test
    void startsWithoutCreatingAnythingAndAddsNoDataSource() {
        application().run(context -> {
            assertThat(context).hasSingleBean(DataSource.class);
            assertThat(hasCounterTable(database)).isFalse();
            assertThat(next(context)).isEqualTo(1);
            assertThat(hasCounterTable(database)).isTrue();
        });
    }

    @Test
    void canBeSwitchedOff() {
        withoutDatabase()
                .withPropertyValues("idgen.enabled=false")
                .run(context -> assertThat(context)
                        .hasNotFailed()
                        .doesNotHaveBean(IdAllocator.class)
                        .doesNotHaveBean(SegmentIdInterceptor.class)
                        .doesNotHaveBean("idgenMetrics"));
    }

    @Test
    void usesTheApplicationsStore() {
        ApplicationContextRunner application = withoutDatabase()
                .withBean(SegmentStore.class, () -> JdbcSegmentStore.create(database.unpooled()))
                .withPropertyValues("idgen.keys.orders.start-above=10");
        application.run(context -> assertThat(next(context)).isEqualTo(11));
        application
                .withPropertyValues("idgen.jdbc.table=ids")
                .run(context -> assertThat(report(context)).contains("idgen.jdbc.table would have no effect"));
    }

    @Test
    void usesTheApplicationsAllocator() {
        ApplicationContextRunner application = withoutDatabase()
                .withBean(IdAllocator.class, () -> IdAllocator.create(JdbcSegmentStore.create(database.unpooled())));
        application.run(
                context -> assertThat(context).hasSingleBean(IdAllocator.class).doesNotHaveBean(SegmentStore.class));
        application
                .withPropertyValues("idgen.step=5")
                .run(context -> assertThat(report(context)).contains("idgen.step would have no effect"));
    }

    @Test
    void aMissingTableThatMayNotBeCreatedStopsEvenALazyApplication() {
        application()
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .withPropertyValues("idgen.jdbc.create-table=false")
                .run(context -> assertThat(report(context))
                        .contains("does not exist")
                        .containsIgnoringCase("create table idgen_segment"));
    }

    @Test
    void missingRightsStopStartUp() {
        application().run(ApplicationFixture::next);
        database.execute("create user clerk password 'secret'");
        withoutDatabase()
                .withPropertyValues(
                        "idgen.datasource.url=" + database.url().split(";", -1)[0],
                        "idgen.datasource.username=clerk",
                        "idgen.datasource.password=secret")
                .run(context -> assertThat(report(context))
                        .contains("SELECT, INSERT, UPDATE and DELETE")
                        .doesNotContain("secret"));
    }

    @FullTier
    @Test
    void aServerThatIsDownStopsStartUp() {
        try (LocalServer server = LocalServer.mariadb()) {
            String[] login = login("idgen.datasource", server.newDatabase());
            server.kill();
            withoutDatabase()
                    .withPropertyValues(login)
                    .run(context -> assertThat(report(context)).contains("cannot reach its counters"));
        }
    }

    @Test
    void theStoreOfTheApplicationsAllocatorIsCheckedToo() {
        withoutDatabase()
                .withBean(
                        IdAllocator.class,
                        () -> IdAllocator.create(JdbcSegmentStore.builder(database.unpooled())
                                .createTable(false)
                                .build()))
                .run(context -> assertThat(report(context)).contains("does not exist"));
    }

    @Test
    void aStartBeyondTheLimitStopsStartUp() {
        application()
                .withPropertyValues("idgen.keys.orders.start-above=5000", "idgen.keys.orders.max-value=100")
                .run(context -> assertThat(report(context)).contains("orders.start-above", "orders.max-value"));
    }
}
