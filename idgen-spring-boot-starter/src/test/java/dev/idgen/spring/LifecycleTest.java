package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.SpringProperties;

class LifecycleTest extends ApplicationFixture {
    private final List<Long> lastIds = new ArrayList<>();

    /** Holds back the answer to a reservation that is already committed. */
    private static final class SlowStore implements SegmentStore {
        final CountDownLatch committed = new CountDownLatch(1);
        final CompletableFuture<Void> answer = new CompletableFuture<>();
        private final SegmentStore real;

        SlowStore(SegmentStore real) {
            this.real = real;
        }

        @Override
        public Counter getAndUpdate(String name, Change change) {
            Counter before = real.getAndUpdate(name, change);
            Counter after = real.read(Set.of(name)).get(name);
            if (name.equals("orders") && after != null && after.top() > 0) {
                committed.countDown();
                answer.join();
            }
            return before;
        }

        @Override
        public Map<String, Counter> read(Set<String> names) {
            return real.read(names);
        }

        @Override
        public Map<String, Counter> readAll() {
            return real.readAll();
        }
    }

    @Test
    void aStopDropsTheHeldIdsAndClosesTheConnection() {
        withoutDatabase()
                .withPropertyValues(login("idgen.datasource", database))
                .run(context -> {
                    next(context);
                    long connections = connections();
                    context.stop();
                    await().until(() -> connections() == connections - 1);
                    long reserved = counter(database);
                    context.start();
                    assertThat(next(context)).isGreaterThan(reserved);
                });
    }

    private long connections() {
        return database.queryLong("select count(*) from information_schema.sessions");
    }

    @Test
    void aReservationInFlightAtAStopIsNotUsed() {
        SlowStore store = new SlowStore(JdbcSegmentStore.create(database.unpooled()));
        withoutDatabase().withBean(SegmentStore.class, () -> store).run(context -> {
            CompletableFuture<Long> caller = CompletableFuture.supplyAsync(() -> next(context));
            store.committed.await();
            long reserved = counter(database);
            context.stop();
            context.start();
            store.answer.complete(null);
            assertThat(caller.get()).isGreaterThan(reserved);
        });
    }

    @Test
    void aChildContextsCloseDoesNotDisarmTheStop() {
        application().run(context -> {
            try (GenericApplicationContext child =
                    new GenericApplicationContext(context.getSourceApplicationContext())) {
                child.refresh();
            }
            next(context);
            context.stop();
            assertThat(context.getBean(IdAllocator.class)
                            .sequence("orders")
                            .stats()
                            .held())
                    .isZero();
        });
    }

    @Test
    void idsReservedBeforeACheckpointOnRefreshAreDropped() {
        // Spring has read the property by now, so no checkpoint is taken.
        withoutDatabase().run(context -> {});
        SpringProperties.setProperty(DefaultLifecycleProcessor.CHECKPOINT_PROPERTY_NAME, "onRefresh");
        try {
            application()
                    .withBean(DatabaseInitializationTest.EarlyBird.class)
                    .run(context -> assertThat(context.getBean(IdAllocator.class)
                                    .sequence("tickets")
                                    .next())
                            .isGreaterThan(1000));
        } finally {
            SpringProperties.setProperty(DefaultLifecycleProcessor.CHECKPOINT_PROPERTY_NAME, null);
        }
    }

    record LastOrders(OrderMapper mapper, List<Long> ids) implements DisposableBean {
        @Override
        public void destroy() {
            ids.add(insert(mapper));
        }
    }

    record LastEntities(EntityManagerFactory factory, List<Long> ids) implements DisposableBean {
        @Override
        public void destroy() {
            ids.add(persist(factory));
        }
    }

    @ParameterizedTest(name = "stopped first: {0}")
    @ValueSource(booleans = {false, true})
    void beansDrawIdsWhileTheContextCloses(boolean stopFirst) {
        database.execute(ORDERS);
        myBatis(jpa(application()))
                .withInitializer(context -> {
                    GenericApplicationContext beans = (GenericApplicationContext) context;
                    beans.registerBean(
                            LastOrders.class,
                            () -> new LastOrders(beans.getBean(OrderMapper.class), lastIds),
                            bean -> bean.setDependsOn("orderMapper"));
                    beans.registerBean(
                            LastEntities.class,
                            () -> new LastEntities(beans.getBean(EntityManagerFactory.class), lastIds),
                            bean -> bean.setDependsOn("entityManagerFactory"));
                })
                .run(context -> {
                    if (stopFirst) {
                        context.stop();
                    }
                });
        assertThat(lastIds).containsExactlyInAnyOrder(1L, 2L);
    }
}
