package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.hibernate.MigrationTest.FromIdentity;
import dev.idgen.testing.Engine;
import java.sql.ResultSet;
import java.sql.Statement;
import org.hibernate.Session;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InsertAtFlushTest extends FactoryFixture {
    @ParameterizedTest
    @CsvSource({"none, true", "identity, false"})
    void jdbcSeesAFormerIdentityEntityOnlyAfterAFlush(String replace, boolean seenAfterPersist) {
        use(Engine.H2);
        settings.put("idgen.hibernate.replace", replace);

        factory(FromIdentity.class).inTransaction(session -> {
            session.persist(new FromIdentity());
            assertThat(jdbcSeesARow(session)).isEqualTo(seenAfterPersist);
            session.flush();
            assertThat(jdbcSeesARow(session)).isTrue();
        });
    }

    private static boolean jdbcSeesARow(Session session) {
        return session.doReturningWork(connection -> {
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery("select id from orders")) {
                return rows.next();
            }
        });
    }
}
