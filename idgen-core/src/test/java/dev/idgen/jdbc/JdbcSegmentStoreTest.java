package dev.idgen.jdbc;

import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

@SuppressWarnings("ClassCanBeStatic") // JUnit runs only inner classes as nested tests.
class JdbcSegmentStoreTest {
    @Nested
    class OnH2 extends JdbcStoreContract.WithSeveralWriters {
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
    class OnHsqldb extends JdbcStoreContract.WithSeveralWriters {
        OnHsqldb() {
            super(Engine.HSQLDB);
        }
    }

    @FullTier
    @Nested
    class OnPostgresql extends JdbcStoreContract.WithSeveralWriters {
        OnPostgresql() {
            super(Engine.POSTGRESQL);
        }
    }

    @FullTier
    @Nested
    class OnMariadb extends JdbcStoreContract.WithSeveralWriters {
        OnMariadb() {
            super(Engine.MARIADB);
        }
    }

    @FullTier
    @Nested
    class OnMysql extends JdbcStoreContract.WithSeveralWriters {
        OnMysql() {
            super(Engine.MYSQL);
        }
    }

    @Nested
    @Tag("commercial")
    class OnSqlServer extends JdbcStoreContract.WithSeveralWriters {
        OnSqlServer() {
            super(Engine.SQL_SERVER);
        }
    }

    @Nested
    @Tag("commercial")
    class OnOracle extends JdbcStoreContract.WithSeveralWriters {
        OnOracle() {
            super(Engine.ORACLE);
        }
    }
}
