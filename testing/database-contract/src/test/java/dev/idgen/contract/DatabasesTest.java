package dev.idgen.contract;

import static org.awaitility.Awaitility.await;

import dev.idgen.testing.Engine;
import dev.idgen.testing.FirebirdServer;
import dev.idgen.testing.FullTier;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.apache.derby.drda.NetworkServerControl;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The contract on real databases. idgen has no code for Derby, Firebird or H2's modes. */
class DatabasesTest {
    @Nested
    class H2 extends DatabaseContract {
        @Override
        DataSource connect() {
            return closingAtTheEnd(Engine.H2.newDatabase()).pool(4);
        }
    }

    @Nested
    class Hsqldb extends DatabaseContract {
        @Override
        DataSource connect() {
            return closingAtTheEnd(Engine.HSQLDB.newDatabase()).pool(4);
        }
    }

    @FullTier
    @Nested
    class PostgreSql extends DatabaseContract {
        @Override
        DataSource connect() {
            return closingAtTheEnd(Engine.POSTGRESQL.newDatabase()).pool(4);
        }
    }

    @FullTier
    @Nested
    class MariaDb extends DatabaseContract {
        @Override
        DataSource connect() {
            return closingAtTheEnd(Engine.MARIADB.newDatabase()).pool(4);
        }
    }

    @FullTier
    @Nested
    class MySql extends DatabaseContract {
        @Override
        DataSource connect() {
            return closingAtTheEnd(Engine.MYSQL.newDatabase()).pool(4);
        }
    }

    @Nested
    class Sqlite extends DatabaseContract {
        @Override
        DataSource connect() {
            return closingAtTheEnd(Engine.SQLITE.newDatabase()).pool(4);
        }

        /** A file has one writer at a time. */
        @Override
        DataSource connectForCounters() {
            return connect();
        }
    }

    @Nested
    class H2AsOracle extends DatabaseContract {
        @Override
        DataSource connect() {
            return pool("jdbc:h2:mem:contract_Oracle;MODE=Oracle", "sa", "");
        }
    }

    @Nested
    class H2AsSqlServer extends DatabaseContract {
        @Override
        DataSource connect() {
            return pool("jdbc:h2:mem:contract_MSSQLServer;MODE=MSSQLServer", "sa", "");
        }
    }

    @Nested
    class H2AsDb2 extends DatabaseContract {
        @Override
        DataSource connect() {
            return pool("jdbc:h2:mem:contract_DB2;MODE=DB2", "sa", "");
        }
    }

    /** Through its network driver, which reports the errors of a batch in its own way. */
    @Nested
    class Derby extends UnknownDatabaseContract {
        @Override
        DataSource connect() throws Exception {
            System.setProperty("derby.stream.error.file", "target/derby.log");
            InetAddress loopback = InetAddress.getLoopbackAddress();
            int port;
            try (ServerSocket free = new ServerSocket(0, 1, loopback)) {
                port = free.getLocalPort();
            }
            NetworkServerControl server = new NetworkServerControl(loopback, port);
            server.start(null);
            closingAtTheEnd(server::shutdown);
            await().atMost(Duration.ofMinutes(2)).ignoreExceptions().untilAsserted(server::ping);
            return pool("jdbc:derby://127.0.0.1:" + port + "/memory:contract;create=true", "app", "app");
        }

        @Test
        void aSparseImportCostsOneBatch() throws SQLException {
            assertThatASparseImportCostsOneBatch();
        }
    }

    @FullTier
    @Nested
    class Firebird extends UnknownDatabaseContract {
        @Override
        DataSource connect() {
            return pool(closingAtTheEnd(new FirebirdServer()).url(), FirebirdServer.USER, FirebirdServer.PASSWORD);
        }

        @Test
        void aSparseImportCostsOneBatch() throws SQLException {
            assertThatASparseImportCostsOneBatch();
        }
    }

    @Nested
    @Tag("commercial")
    class SqlServer extends DatabaseContract {
        @Override
        DataSource connect() {
            return closingAtTheEnd(Engine.SQL_SERVER.newDatabase()).pool(4);
        }
    }

    @Nested
    @Tag("commercial")
    class Oracle extends DatabaseContract {
        @Override
        DataSource connect() {
            return closingAtTheEnd(Engine.ORACLE.newDatabase()).pool(4);
        }
    }
}
