package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.SELECTIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import javax.net.SocketFactory;
import org.apache.ibatis.datasource.pooled.PooledDataSource;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Counts on the socket, since a driver may send queries of its own for what the plugin asks it. */
@FullTier
public class RoundTripsTest {
    /** The drivers create their socket factory by its name, so its count can reach the test only this way. */
    private static final AtomicInteger MESSAGES = new AtomicInteger();

    public static final class CountingSockets extends SocketFactory {
        @Override
        public Socket createSocket() {
            return new Socket() {
                @Override
                public OutputStream getOutputStream() throws IOException {
                    return new FilterOutputStream(super.getOutputStream()) {
                        @Override
                        public void write(byte[] bytes, int from, int length) throws IOException {
                            MESSAGES.incrementAndGet();
                            out.write(bytes, from, length);
                        }
                    };
                }
            };
        }

        @Override
        public Socket createSocket(String host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress local, int localPort) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
            throw new UnsupportedOperationException();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void aTransactionSendsItsInsertsAndItsCommitAndNothingElse(Engine engine) {
        try (Shop shop = new Shop(engine)) {
            shop.list("orders, order_lines");
            shop.createTable("order_lines", "id bigint primary key");
            shop.createTable("bills", shop.autoIncrement());
            if (shop.isPostgres()) {
                shop.database.execute("create schema other", "create table other.unrelated (id bigint)");
            }
            PooledDataSource pool = countingPool(shop.database);
            shop.use(pool);
            List<String> statements = List.of(
                    shop.statement(ID, OMITTING),
                    shop.statement(ID, SELECTIVE),
                    shop.statement("", BINDING.replace("orders", "order_lines")),
                    shop.statement("", OMITTING.replace("orders", "bills")));
            Configuration plain = new Configuration(shop.configuration.getEnvironment());
            statements.forEach(id -> plain.addMappedStatement(shop.configuration.getMappedStatement(id)));
            AtomicLong presets = new AtomicLong();

            for (List<String> transaction : List.of(statements.subList(0, 1), statements.subList(1, 2), statements)) {
                messagesOf(shop.configuration, transaction, () -> null);
                int withPlugin = messagesOf(shop.configuration, transaction, () -> null);
                int without = messagesOf(
                        plain, Collections.nCopies(transaction.size(), statements.get(2)), presets::decrementAndGet);

                assertThat(withPlugin).isGreaterThan(transaction.size()).isEqualTo(without);
            }
            pool.forceCloseAll();
        }
    }

    /** Unlike Hikari, this pool never tests a connection unasked. */
    private static PooledDataSource countingPool(TestDatabase database) {
        Properties driver = Shop.properties(
                "user",
                database.user(),
                "password",
                database.password(),
                "socketFactory",
                CountingSockets.class.getName());
        String name = database.engine() == Engine.POSTGRESQL ? "org.postgresql.Driver" : "org.mariadb.jdbc.Driver";
        return new PooledDataSource(name, database.url(), driver);
    }

    private static int messagesOf(Configuration configuration, List<String> statements, Supplier<Long> ids) {
        int before = MESSAGES.get();
        try (SqlSession session =
                new SqlSessionFactoryBuilder().build(configuration).openSession()) {
            statements.forEach(statement -> session.insert(statement, new Order(ids.get(), "a")));
            session.commit();
        }
        return MESSAGES.get() - before;
    }
}
