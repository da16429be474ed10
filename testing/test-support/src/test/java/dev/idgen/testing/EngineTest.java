package dev.idgen.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EngineTest {
    @ParameterizedTest
    @Tag("commercial")
    @EnumSource(names = {"SQL_SERVER", "ORACLE"})
    void commercialDatabasesAreSeparateToo(Engine engine) throws SQLException {
        databasesAreSeparateAndOutliveTheirConnections(engine);
    }

    @ParameterizedTest
    @EngineSource({Engine.H2, Engine.SQLITE, Engine.HSQLDB, Engine.POSTGRESQL, Engine.MARIADB, Engine.MYSQL})
    void databasesAreSeparateAndOutliveTheirConnections(Engine engine) throws SQLException {
        HikariDataSource pool;
        try (TestDatabase first = engine.newDatabase();
                TestDatabase second = engine.newDatabase()) {
            first.execute("create table t (n int)", "insert into t values (1)");
            second.execute("create table t (n int)", "insert into t values (2)");

            assertThat(first.queryLongs("select n from t")).containsExactly(1L);
            assertThat(second.queryLong("select n from t")).isEqualTo(2);
            try (Connection connection = first.unpooled().getConnection()) {
                assertThat(connection.isValid(0)).isTrue();
            }
            pool = first.pool(1);
        }
        assertThat(pool.isClosed()).isTrue();
    }
}
