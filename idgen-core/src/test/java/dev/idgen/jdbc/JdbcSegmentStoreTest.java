package dev.idgen.jdbc;

import dev.idgen.testing.Engine;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

@SuppressWarnings("ClassCanBeStatic") // JUnit runs only inner classes as nested tests.
class JdbcSegmentStoreTest {
    @Nested
    class OnH2 extends JdbcStoreContract {
        OnH2() {
            super(Engine.H2);
        }
    }

    @Nested
    class OnSqlite extends JdbcStoreContract {
        OnSqlite() {
            super(Engine.SQLITE);
        }
    }

    @Nested
    class OnHsqldb extends JdbcStoreContract {
        OnHsqldb() {
            super(Engine.HSQLDB);
        }
    }

    @Nested
    class OnPostgresql extends JdbcStoreContract {
        OnPostgresql() {
            super(Engine.POSTGRESQL);
        }
    }

    @Nested
    class OnMariadb extends JdbcStoreContract {
        OnMariadb() {
            super(Engine.MARIADB);
        }
    }

    @Nested
    class OnMysql extends JdbcStoreContract {
        OnMysql() {
            super(Engine.MYSQL);
        }
    }

    @Nested
    @Tag("commercial")
    class OnSqlServer extends JdbcStoreContract {
        OnSqlServer() {
            super(Engine.SQL_SERVER);
        }
    }

    @Nested
    @Tag("commercial")
    class OnOracle extends JdbcStoreContract {
        OnOracle() {
            super(Engine.ORACLE);
        }
    }
}
