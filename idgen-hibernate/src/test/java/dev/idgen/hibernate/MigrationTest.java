package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import jakarta.persistence.TableGenerator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.GenericGenerator;
import org.hibernate.annotations.Parameter;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.id.enhanced.SequenceStyleGenerator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The steps and statements of docs/reference/other-generators.md. */
@FullTier
@SuppressWarnings({"deprecation", "removal"}) // @GenericGenerator
class MigrationTest extends FactoryFixture {
    private static final long GAP = 1_000_000_000;

    private TestDatabase database;
    private Origin origin;

    enum Origin {
        IDENTITY,
        SEQUENCE,
        SEQUENCE_IN_A_TABLE,
        TABLE_BARE,
        TABLE_POOLED,
        TABLE_POOLED_LO,
        TABLE_HILO
    }

    static Stream<Engine> withAutoIncrement() {
        return servers().filter(engine -> engine != Engine.POSTGRESQL);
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
        assertThat(insert(moved, 150).get(0)).isBetween(11L, 151L);
        // An old node first uses up the values that it has cached.
        assertCollides(old, 200);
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

    @ParameterizedTest
    @MethodSource("withAutoIncrement")
    void autoIncrementMovesWithAStopAndFollowsByItself(Engine engine) {
        try (SessionFactory old = firstOldNode(engine, Origin.IDENTITY)) {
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

    @ParameterizedTest
    @MethodSource("withAutoIncrement")
    void autoIncrementJumpsOverAGapIntoIdgensSegment(Engine engine) {
        SessionFactory old = firstOldNode(engine, Origin.IDENTITY);
        settings.put("idgen.keys.orders.start-above", GAP);
        SessionFactory moved = node(true);

        assertThat(insert(moved, 1)).containsExactly(GAP + 1);
        assertThat(insert(old, 1)).containsExactly(GAP + 2);
        assertCollides(moved, 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aHiLoRowOf7DoesNotMisleadIdgen(Engine engine) {
        try (SessionFactory old = firstOldNode(engine, Origin.TABLE_HILO)) {
            assertThat(insert(old, 350)).endsWith(350L);
        }
        assertThat(database.queryLong("select next_val from hibernate_sequences"))
                .isEqualTo(7);

        assertThat(insert(node(true), 1).get(0)).isBetween(351L, 410L);
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, IDENTITY",
        "MARIADB, IDENTITY",
        "MYSQL, IDENTITY",
        "MYSQL, SEQUENCE_IN_A_TABLE",
        "MARIADB, TABLE_HILO"
    })
    void theWayBackKeepsAGeneratorThatIsAhead(Engine engine, Origin from) {
        settings.put("idgen.step", "10");
        try (SessionFactory old = firstOldNode(engine, from)) {
            try (SessionFactory moved = node(true)) {
                insert(moved, 1);
            }
            database.execute("delete from orders");
            insert(old, 300);
        }

        assertThat(runTheWayBack("orders")).isLessThan(100);

        assertThat(insert(node(false), 1)).allMatch(id -> id > 300);
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, SEQUENCE", "MARIADB, SEQUENCE", "POSTGRESQL, TABLE_BARE", "MARIADB, TABLE_BARE"})
    void aSharedGeneratorEndsAboveEveryTableThatWentBack(Engine engine, Origin from) {
        database = use(engine);
        origin = from;
        Supplier<Object> invoices = from == Origin.SEQUENCE ? InvoiceFromSequence::new : InvoiceFromBareTable::new;
        Class<?>[] both = {orders().get().getClass(), invoices.get().getClass()};
        settings.put("idgen.keys.invoices.start-above", GAP);
        settings.put("idgen.hibernate.replace", "sequence,table");
        try (SessionFactory moved = factory(both)) {
            persist(moved, orders().get(), invoices.get());
        }

        long highest = runTheWayBack("invoices");
        assertThat(runTheWayBack("orders")).isLessThan(highest);

        settings.put("hibernate.hbm2ddl.auto", "validate");
        settings.put("idgen.hibernate.replace", "none");
        assertThat(persist(factory(both), invoices.get(), orders().get())).allMatch(id -> (Long) id > highest);
    }

    private void goBack() {
        long n = runTheWayBack("orders");

        assertThat(insert(node(false), 60)).allMatch(id -> id > n && id < n + 250);
    }

    /** Returns the page's N. */
    private long runTheWayBack(String key) {
        long n = database.queryLong(manual("N").replace("orders", key));
        boolean postgres = database.engine() == Engine.POSTGRESQL;
        String label = switch (origin) {
            case IDENTITY -> postgres ? "PostgreSQL identity" : "AUTO_INCREMENT";
            case SEQUENCE -> postgres ? "PostgreSQL sequence" : "MariaDB sequence";
            case SEQUENCE_IN_A_TABLE -> "Hibernate's sequence table on MySQL";
            case TABLE_BARE, TABLE_POOLED, TABLE_POOLED_LO -> "table generator";
            case TABLE_HILO -> "hi/lo table generator";
        };
        database.execute(manual(label)
                .replace("<N>", Long.toString(n))
                .replace("<row>", origin == Origin.TABLE_BARE ? "default" : "orders")
                .split(";"));
        return n;
    }

    private static String manual(String label) {
        try {
            String page = Files.readString(Path.of("..", "docs", "reference", "other-generators.md"));
            return page.split("-- " + label + "\n", 2)[1].split("\n\n|```", 2)[0].strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
            case TABLE_BARE -> FromBareTable::new;
            case TABLE_POOLED, TABLE_POOLED_LO, TABLE_HILO -> FromTable::new;
        };
    }

    private List<Long> insert(SessionFactory node, int count) {
        return persist(node, Stream.generate(orders()).limit(count).toArray()).stream()
                .map(Long.class::cast)
                .toList();
    }

    private void assertCollides(SessionFactory node, int inserts) {
        assertThatThrownBy(() -> insert(node, inserts)).isInstanceOf(ConstraintViolationException.class);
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

    @Entity
    @Table(name = "invoices")
    static class InvoiceFromSequence {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE, generator = "shared")
        @SequenceGenerator(name = "shared", sequenceName = "orders_seq")
        Long id;
    }

    @Entity
    @Table(name = "orders")
    static class FromBareTable {
        @Id
        @GeneratedValue(strategy = GenerationType.TABLE)
        Long id;
    }

    @Entity
    @Table(name = "invoices")
    static class InvoiceFromBareTable {
        @Id
        @GeneratedValue(strategy = GenerationType.TABLE)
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
                type = SequenceStyleGenerator.class,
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
