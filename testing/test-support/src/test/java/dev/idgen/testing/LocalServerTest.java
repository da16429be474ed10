package dev.idgen.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@FullTier
class LocalServerTest {
    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void commitsSurviveAFreezeAndACrash(Engine engine) throws SQLException {
        try (LocalServer server = LocalServer.start(engine);
                TestDatabase database = server.newDatabase()) {
            database.execute("create table t (n int)", "insert into t values (7)");

            try (Connection connection = database.connect();
                    Statement statement = connection.createStatement()) {
                connection.setNetworkTimeout(Runnable::run, 200);
                server.freeze();
                assertThatThrownBy(() -> statement.execute("select 1")).isInstanceOf(SQLException.class);
                server.thaw();
            }
            assertThat(database.queryLong("select n from t")).isEqualTo(7);

            server.kill();
            assertThatThrownBy(database::connect).isInstanceOf(SQLException.class);
            server.restart();
            assertThat(database.queryLong("select n from t")).isEqualTo(7);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void aCopyHasTheRowsSoFarAndThenGoesItsOwnWay(Engine engine) {
        try (LocalServer server = LocalServer.start(engine);
                TestDatabase database = server.newDatabase()) {
            database.execute("create table t (n int)", "insert into t values (1)");

            try (LocalServer copy = server.copy()) {
                database.execute("insert into t values (2)");
                copy.copyOf(database).execute("insert into t values (3)");

                assertThat(database.queryLongs("select n from t")).containsExactly(1L, 2L);
                assertThat(copy.copyOf(database).queryLongs("select n from t")).containsExactly(1L, 3L);
            }
        }
    }

    @Test
    void clientsOfPgBouncerShareItsServerConnections() throws SQLException {
        try (TestDatabase database = Engine.POSTGRESQL.newDatabase();
                PgBouncer bouncer = PgBouncer.inFrontOf(database, "default_pool_size = 1");
                Connection first = bouncer.database().connect();
                Statement statement = first.createStatement()) {
            statement.execute("create temporary table t as select 7 as n");

            assertThat(bouncer.database().queryLong("select n from t")).isEqualTo(7);
        }
    }
}
