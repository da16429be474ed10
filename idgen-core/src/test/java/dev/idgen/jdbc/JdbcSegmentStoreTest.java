package dev.idgen.jdbc;

import dev.idgen.testing.Engine;
import org.junit.jupiter.api.Nested;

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
    class OnMariadbViaMysqlDriver extends JdbcStoreContract {
        OnMariadbViaMysqlDriver() {
            super(Engine.MARIADB_VIA_MYSQL_DRIVER);
        }
    }

    @Nested
    class OnMysql extends JdbcStoreContract {
        OnMysql() {
            super(Engine.MYSQL);
        }
    }

    @Nested
    class OnSqlServer extends JdbcStoreContract {
        OnSqlServer() {
            super(Engine.SQL_SERVER);
        }
    }

    @Nested
    class OnOracle extends JdbcStoreContract {
        OnOracle() {
            super(Engine.ORACLE);
        }
    }
}
