package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import jakarta.persistence.TableGenerator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.GenericGenerator;
import org.hibernate.annotations.Parameter;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The steps and statements of docs/migration.md. */
@SuppressWarnings({"deprecation", "removal"}) // @GenericGenerator
class MigrationTest extends FactoryFixture {
    private static final long GAP = 1_000_000_000;

    private TestDatabase database;
    private Origin origin;

    enum Origin {
        IDENTITY,
        SEQUENCE,
        SEQUENCE_IN_A_TABLE,
        TABLE_POOLED,
        TABLE_POOLED_LO,
        TABLE_HILO
    }

    /** All but AUTO_INCREMENT. */
    static Stream<Arguments> independentCounters() {
        return Stream.of(Engine.POSTGRESQL, Engine.MARIADB)
                .flatMap(engine -> Stream.of(Origin.values())
                        .filter(origin -> origin != Origin.IDENTITY || engine == Engine.POSTGRESQL)
                        .map(origin -> Arguments.of(engine, origin)));
    }

    @ParameterizedTest
    @MethodSource("independentCounters")
    void withoutAGapTheOldNodesMustStop(Engine engine, Origin from) {
        SessionFactory old = firstOldNode(engine, from);
        insert(old, 10);

        SessionFactory moved = node(true);
        assertThat(insert(moved, 60)).startsWith(11L);
        assertCollides(old);
        old.close();
        moved.close();

        goBack();
    }

    @ParameterizedTest
    @MethodSource("independentCounters")
    void aGapLetsTheNodesOverlapInBothDirections(Engine engine, Origin from) {
        SessionFactory old = firstOldNode(engine, from);
        insert(old, 10);
        settings.put("idgen.keys.orders.start-above", GAP);

        SessionFactory moved = node(true);
        assertThat(insert(moved, 60)).allMatch(id -> id > GAP);
        assertThat(insert(old, 60)).allMatch(id -> id < GAP);
        old.close();
        assertThat(insert(node(false), 60)).allMatch(id -> id < GAP);
        assertThat(insert(moved, 60)).allMatch(id -> id > GAP);
        moved.close();

        goBack();
    }

    @Test
    void autoIncrementMovesWithAStopAndFollowsByItself() {
        try (SessionFactory old = firstOldNode(Engine.MARIADB, Origin.IDENTITY)) {
            insert(old, 10);
        }
        try (SessionFactory moved = node(true)) {
            assertThat(insert(moved, 60)).startsWith(11L).endsWith(70L);
        }
        try (SessionFactory old = node(false)) {
            assertThat(insert(old, 1)).containsExactly(71L);
        }

        goBack();
    }

    @Test
    void autoIncrementJumpsOverAGapIntoIdgensSegment() {
        SessionFactory old = firstOldNode(Engine.MARIADB, Origin.IDENTITY);
        settings.put("idgen.keys.orders.start-above", GAP);
        SessionFactory moved = node(true);

        assertThat(insert(moved, 1)).containsExactly(GAP + 1);
        assertThat(insert(old, 1)).containsExactly(GAP + 2);
        assertCollides(moved);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aHiLoRowOf7DoesNotMisleadIdgen(Engine engine) {
        try (SessionFactory old = firstOldNode(engine, Origin.TABLE_HILO)) {
            assertThat(insert(old, 350)).endsWith(350L);
        }
        assertThat(database.queryLong("select next_val from hibernate_sequences"))
                .isEqualTo(7);

        assertThat(insert(node(true), 1)).containsExactly(351L);
    }

    private void goBack() {
        long n = counter(database, "orders");
        String tableRow = "update hibernate_sequences set next_val = %d where sequence_name = 'orders'";
        database.execute(
                switch (origin) {
                    case IDENTITY ->
                        database.engine() == Engine.POSTGRESQL
                                ? "select setval(pg_get_serial_sequence('orders', 'id'), " + n + ")"
                                : "alter table orders auto_increment = " + (n + 1);
                    case SEQUENCE -> "alter sequence orders_seq restart with " + (n + 50);
                    case SEQUENCE_IN_A_TABLE -> "update orders_seq set next_val = " + (n + 50);
                    case TABLE_POOLED, TABLE_POOLED_LO -> tableRow.formatted(n + 50);
                    case TABLE_HILO -> tableRow.formatted(n / 50 + 2);
                });

        assertThat(insert(node(false), 60)).allMatch(id -> id > n && id < n + 250);
    }

    private SessionFactory firstOldNode(Engine engine, Origin from) {
        database = use(engine);
        origin = from;
        settings.put("hibernate.jdbc.batch_size", "50");
        if (from == Origin.TABLE_HILO || from == Origin.TABLE_POOLED_LO) {
            settings.put("hibernate.id.optimizer.pooled.preferred", from == Origin.TABLE_HILO ? "hilo" : "pooled-lo");
        }
        SessionFactory factory = node(false);
        settings.put("hibernate.hbm2ddl.auto", "validate");
        return factory;
    }

    private SessionFactory node(boolean withIdgen) {
        settings.put("idgen.hibernate.replace", withIdgen ? "auto,identity,sequence,table" : "none");
        return factory(orders().get().getClass());
    }

    private Supplier<Object> orders() {
        return switch (origin) {
            case IDENTITY -> FromIdentity::new;
            case SEQUENCE -> FromSequence::new;
            case SEQUENCE_IN_A_TABLE -> FromSequenceInATable::new;
            case TABLE_POOLED, TABLE_POOLED_LO, TABLE_HILO -> FromTable::new;
        };
    }

    private List<Long> insert(SessionFactory node, int count) {
        return persist(node, Stream.generate(orders()).limit(count).toArray()).stream()
                .map(Long.class::cast)
                .toList();
    }

    private void assertCollides(SessionFactory node) {
        assertThatThrownBy(() -> insert(node, 1)).isInstanceOf(ConstraintViolationException.class);
    }

    @Entity
    @Table(name = "orders")
    static class FromIdentity {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;
    }

    @Entity
    @Table(name = "orders")
    static class FromSequence {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE, generator = "old")
        @SequenceGenerator(name = "old", sequenceName = "orders_seq")
        Long id;
    }

    /** What Hibernate makes of a sequence on MySQL. */
    @Entity
    @Table(name = "orders")
    static class FromSequenceInATable {
        @Id
        @GeneratedValue(generator = "old")
        @GenericGenerator(
                name = "old",
                strategy = "enhanced-sequence",
                parameters = {
                    @Parameter(name = "sequence_name", value = "orders_seq"),
                    @Parameter(name = "increment_size", value = "50"),
                    @Parameter(name = "force_table_use", value = "true")
                })
        Long id;
    }

    @Entity
    @Table(name = "orders")
    static class FromTable {
        @Id
        @GeneratedValue(strategy = GenerationType.TABLE, generator = "old")
        @TableGenerator(name = "old", table = "hibernate_sequences", pkColumnValue = "orders")
        Long id;
    }
}
