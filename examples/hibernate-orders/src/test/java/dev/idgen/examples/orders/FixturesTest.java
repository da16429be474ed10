package dev.idgen.examples.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.hibernate.SegmentIds;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import org.dbunit.database.DatabaseConnection;
import org.dbunit.dataset.xml.FlatXmlDataSetBuilder;
import org.dbunit.operation.DatabaseOperation;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tests that share one factory, some of which load rows with fixed ids. */
class FixturesTest {
    private final Node node = Node.start();

    @AfterEach
    void dropTheDatabase() throws Exception {
        node.close();
        try (Connection connection = connect()) {
            connection.createStatement().execute("shutdown");
        }
    }

    private static void leaveRoomForFixtures(EntityManagerFactory factory) {
        SegmentIds ids = SegmentIds.of(factory);
        for (SegmentIds.Table table : ids.tables()) {
            ids.allocator().sequence(table.key()).startAbove(10_000);
        }
    }

    @Test
    void fixturesAndSavesMayComeInAnyOrder() throws Exception {
        leaveRoomForFixtures(node.factory());

        for (int test = 0; test < 3; test++) {
            node.insert(1, Order::new);
            loadFixtures();
            long saved = node.insert(1, Order::new).get(0).id;

            assertThat(node.query("select id from orders order by id", Long.class))
                    .containsExactly(1L, 2L, 3L, saved);
        }
    }

    @Test
    void withoutThatRoomFixturesTakeIdsThatAreReserved() throws Exception {
        node.insert(1, Order::new);
        loadFixtures();

        assertThatThrownBy(() -> node.insert(1, Order::new)).isInstanceOf(ConstraintViolationException.class);
    }

    private void loadFixtures() throws Exception {
        try (Connection connection = connect()) {
            DatabaseOperation.CLEAN_INSERT.execute(
                    new DatabaseConnection(connection, "PUBLIC"),
                    new FlatXmlDataSetBuilder().build(getClass().getResource("/orders.xml")));
        }
    }

    private static Connection connect() throws Exception {
        return DriverManager.getConnection("jdbc:h2:mem:demo");
    }
}
