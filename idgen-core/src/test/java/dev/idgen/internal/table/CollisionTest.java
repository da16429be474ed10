package dev.idgen.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.IdAllocator;
import dev.idgen.testing.Engine;
import dev.idgen.testing.EngineSource;
import dev.idgen.testing.FullTier;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ids that something else has taken. */
class CollisionTest extends TableFixture {
    private static final String ORDERS = "create table orders (id bigint primary key, email varchar(60) unique)";

    @ParameterizedTest
    @EngineSource({Engine.H2, Engine.HSQLDB, Engine.SQLITE, Engine.POSTGRESQL, Engine.MARIADB, Engine.MYSQL})
    void afterOneCollisionEveryNodeIsPastTheImportedRows(Engine engine) throws SQLException {
        open(engine, ORDERS);
        IdAllocator node = node();
        IdSource orders = orders(node);
        insert(next(orders), "first");
        IdSource otherNode = orders(node(settings -> settings.checkInterval(Duration.ofMillis(20))));
        next(otherNode);
        shop.execute("insert into orders (id) values (2), (7), (20001)");

        Throwable failure = catchThrowable(() -> insert(next(orders), "second"));

        assertThat(orders.insertFailed(new RuntimeException(failure), true)).isTrue();
        assertThat(next(orders)).isGreaterThan(20_001);
        assertThat(counter("orders").floor()).isEqualTo(20_001);
        assertThat(node.sequence("orders").stats().collisions()).isEqualTo(1);
        eventually(() -> next(otherNode) > 20_001);
    }

    @ParameterizedTest
    @EngineSource({Engine.H2, Engine.HSQLDB, Engine.SQLITE, Engine.POSTGRESQL, Engine.MARIADB, Engine.MYSQL})
    void aDuplicateInAnotherColumnMovesNothing(Engine engine) throws SQLException {
        open(engine, ORDERS);
        IdSource orders = orders();
        String likeAnError = "\"PRIMARY KEY \"a_pkey\" for key 'PRIMARY'";
        insert(next(orders), likeAnError);
        shop.execute("insert into orders (id) values (5000)");

        Throwable failure = catchThrowable(() -> insert(next(orders), likeAnError));

        assertThat(orders.insertFailed(failure, true)).isFalse();
        assertThat(next(orders)).isEqualTo(3);
        assertThat(counter("orders").floor()).isZero();
    }

    @FullTier
    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aTransactionThatBeganBeforeTheImportHealsToo(Engine engine) throws SQLException {
        open(engine, ORDERS);
        IdSource orders = orders();
        connection.setAutoCommit(false);
        insert(next(orders), "first");
        shop.execute("insert into orders (id) values (2), (3), (20001)");

        orders.insertFailed(catchThrowable(() -> insert(next(orders), "second")), true);

        assertThat(next(orders)).isGreaterThan(20_001);
    }

    @FullTier
    @Test
    void whereTheErrorDoesNotNameThePrimaryKeyTheNextIdDecides() throws SQLException {
        open(Engine.POSTGRESQL, "create table orders (id bigint constraint pk primary key, email text)");
        IdSource orders = orders();
        next(orders);
        shop.execute("insert into orders (id) select generate_series(2, 20001)");

        assertThat(orders.insertFailed(catchThrowable(() -> insert(next(orders), "a")), true))
                .isFalse();
        assertThat(next(orders)).isGreaterThan(20_001);
    }

    @FullTier
    @ParameterizedTest
    @ValueSource(strings = {"generate_series(2, 300, 3)", "unnest(array[2, 900])", "generate_series(2, 90000, 5000)"})
    void anImportWithGapsCostsOneInsertWhateverTheKeyIsCalled(String ids) throws SQLException {
        open(Engine.POSTGRESQL, "create table orders (id bigint constraint pk_orders primary key, email text)");
        IdSource orders = orders();
        next(orders);
        shop.execute("insert into orders (id) select " + ids);

        orders.insertFailed(catchThrowable(() -> insert(next(orders), "a")), true);

        long highest = shop.queryLong("select max(id) from orders");
        assertThat(next(orders)).isEqualTo(highest + 1);
        assertThat(counter("orders").floor()).isEqualTo(highest);
    }

    @FullTier
    @Test
    void aBatchThatMeetsASparseImportIsKnownByThePrimaryKeysName() throws SQLException {
        open(Engine.POSTGRESQL, "create table orders (id bigint constraint pk_orders primary key, email text)");
        IdAllocator node = node();
        IdSource orders = orders(node);
        orders.next(20, IdType.LONG, () -> connection);
        shop.execute("insert into orders (id) values (7), (5000)");

        orders.insertFailed(catchThrowable(() -> insert(7L, "a")), true);

        assertThat(next(orders)).isEqualTo(5001);
        assertThat(node.sequence("orders").stats().collisions()).isEqualTo(1);
    }

    @FullTier
    @ParameterizedTest
    @CsvSource({"POSTGRESQL, pk_orders", "MARIADB, PRIMARY"})
    void neitherAValueNorAPresetIdThatNamesThePrimaryKeyMovesAnything(Engine engine, String name) throws SQLException {
        open(
                engine,
                "create table orders (id bigint, email varchar(60) unique, constraint pk_orders primary key (id))");
        IdSource orders = orders();
        insert(next(orders), name);
        shop.execute("insert into orders (id) values (5000)");

        orders.insertFailed(catchThrowable(() -> insert(next(orders), name)), true);
        assertThat(next(orders)).isEqualTo(3);
        orders.insertFailed(catchThrowable(() -> insert(1L, "its own id")), false);
        assertThat(next(orders)).isEqualTo(4);
    }

    @Test
    void rowsOfAnotherNodeAndOfTheFailedBatchAreNoCollision() throws SQLException {
        open(Engine.H2, ORDERS);
        IdSource orders = orders(node(settings -> settings.checkInterval(Duration.ofHours(1))));
        insert(next(orders), "taken");
        insert(next(orders()), "from a segment that the first node has not heard of");
        long first = next(orders);
        insert(next(orders), "the driver has gone on with the batch");

        orders.insertFailed(catchThrowable(() -> insert(first, "taken")), true);

        assertThat(next(orders)).isEqualTo(4);
        assertThat(counter("orders").floor()).isZero();
    }

    @Test
    void anIgnoredRowMovesTheCounterOnlyIfTheRowsAreAhead() throws SQLException {
        open(Engine.H2, ORDERS);
        IdSource orders = orders();
        next(orders);
        shop.execute("insert into orders (id) select x from system_range(3, 500)");

        orders.recheck();
        assertThat(next(orders)).isEqualTo(2);
        orders.recheck();
        assertThat(next(orders)).isEqualTo(501);
    }

    @Test
    void otherFailuresReadNothing() throws SQLException {
        open(Engine.H2, ORDERS);
        IdSource orders = orders();
        next(orders);

        assertThat(orders.insertFailed(catchThrowable(() -> insert(null, "a")), true))
                .isFalse();
        connection.close();
        assertThat(next(orders)).isEqualTo(2);
    }

    @Test
    void presetIdsMoveTheCounterForEveryNodeInFewWrites() throws SQLException {
        open(Engine.H2, ORDERS);
        IdAllocator importer = node();
        IdSource orders = orders(importer);

        for (long id = 5001; id <= 8000; id++) {
            orders.keep(id, () -> connection);
        }

        assertThat(next(orders())).isGreaterThan(8000);
        assertThat(next(orders)).isGreaterThan(8000);
        assertThat(importer.sequence("orders").stats().reservations()).isLessThan(20);
    }

    @Test
    void presetIdsThatNoCounterGivesMoveNothing() throws SQLException {
        open(Engine.H2, "create table orders (id int primary key)");
        IdSource orders = orders(node(settings -> settings.maxValue(1_000_000)));

        for (Object id : List.of(-5L, 3_000_000_000L, 2_000_000, "0070", UUID.randomUUID(), new BigDecimal("9.5"))) {
            orders.keep(id, () -> connection);
        }
        assertThat(next(orders)).isEqualTo(1);

        orders.keep(new BigDecimal("70.0"), () -> connection);
        assertThat(next(orders)).isEqualTo(71);
    }
}
