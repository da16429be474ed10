package dev.idgen.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LocalServerTest {
    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void commitsSurviveAFreezeAndACrash(Engine engine) throws SQLException {
        try (LocalServer server = engine == Engine.MARIADB ? LocalServer.mariadb() : LocalServer.postgresql();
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
}
