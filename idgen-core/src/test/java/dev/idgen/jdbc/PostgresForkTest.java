package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import dev.idgen.internal.schema.Catalog;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.schema.TableShape;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What idgen knows of PostgreSQL is an extra, which a server or a connection may refuse. */
@FullTier
class PostgresForkTest extends JdbcFixture {
    private static final SqlName ORDERS = SqlName.parse("orders");

    /** Its connections are in a transaction, which any failed statement would end. */
    private JdbcSpy open(String idType) {
        database = closing(Engine.POSTGRESQL.newDatabase());
        database.execute("create table orders (id " + idType + " primary key)", "insert into orders values (70)");
        return new JdbcSpy(database.pool(config -> config.setAutoCommit(false)));
    }

    @Test
    void aForkThatRefusesAllOfItWorksAndEachLossIsLoggedOnce() throws SQLException {
        JdbcSpy fork = open("bigint");
        fork.hook(call -> call.method().equals("prepareStatement")
                        && call.sql().matches("(?s).*(to_regclass|set_config|for update).*")
                ? ((Connection) call.target()).prepareStatement(call.sql() + " is a syntax error")
                : call.real().call());
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream usual = System.err;
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
        try (Connection connection = fork.dataSource().getConnection()) {
            for (long first : List.of(71L, 1071L)) {
                IdAllocator node = node(JdbcSegmentStore.create(fork.dataSource()), b -> b);
                assertThat(TableSequence.of(node, fork.dataSource(), "orders", "id")
                                .next())
                        .isEqualTo(first);
                TableShape shape = new Catalog(connection).read(ORDERS).orElseThrow();
                assertThat(shape.primaryKey()).containsExactly("id");
                assertThat(shape.direct()).isFalse();
            }
        } finally {
            System.setErr(usual);
        }

        assertThat(log.toString(StandardCharsets.UTF_8))
                .containsOnlyOnce("cannot ask for durable commits")
                .containsOnlyOnce("to a replica")
                .containsOnlyOnce("serves only the tables that you name");
    }

    @Test
    void anXaTransactionNeedsNoSavepoints() throws SQLException {
        JdbcSpy xa = open("bigserial");
        database.execute("select setval('orders_id_seq', 90)");
        xa.hook(call -> {
            if (call.method().equals("setSavepoint")) {
                throw new SQLException("not allowed while an XA transaction is active", "55000");
            }
            return call.real().call();
        });
        IdAllocator node = node(JdbcSegmentStore.create(database.pool(1)), b -> b);

        assertThat(TableSequence.of(node, xa.dataSource(), "orders", "id").next())
                .isEqualTo(91);
        try (Connection connection = xa.dataSource().getConnection()) {
            assertThat(new Catalog(connection).read(ORDERS).orElseThrow().direct())
                    .isTrue();
        }
    }
}
