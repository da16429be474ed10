package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.alibaba.druid.pool.DruidDataSource;
import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.Concurrently;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.StoppedClock;
import dev.idgen.StoreSetupException;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TcpSwitch;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoginTest extends JdbcFixture {
    private final StoppedClock clock = new StoppedClock();

    @FullTier
    @Test
    void aLoginThatHangsIsLeftBehindWhateverOpensTheConnection() {
        database = closing(Engine.POSTGRESQL.newDatabase());
        TcpSwitch address = closing(new TcpSwitch(database));
        // Otherwise the driver has a timeout of its own, while it asks for TLS.
        TestDatabase silent = database.withUrl(address.database().url() + "?sslmode=disable");
        DruidDataSource druid = closing(new DruidDataSource());
        druid.setUrl(silent.url());
        druid.setUsername(silent.user());
        druid.setPassword(silent.password());
        HikariDataSource byClassName = closing(new HikariDataSource());
        byClassName.setDataSourceClassName("org.postgresql.ds.PGSimpleDataSource");
        byClassName.addDataSourceProperty("url", silent.url());
        byClassName.setUsername(silent.user());
        byClassName.setPassword(silent.password());
        List<JdbcSegmentStore> stores = Stream.of(
                        JdbcSegmentStore.builder(druid),
                        JdbcSegmentStore.builder(byClassName),
                        JdbcSegmentStore.builder(silent.unpooled()),
                        JdbcSegmentStore.connectingWith(silent::connect))
                .map(builder ->
                        closing(builder.statementTimeout(Duration.ofSeconds(1)).build()))
                .toList();
        address.moveTo();

        assertThat(Concurrently.run(stores.size(), i -> catchThrowable(stores.get(i)::check)))
                .allSatisfy(failure -> assertThat(failure).hasMessageContaining("Got no connection within 4000 ms"));

        address.moveTo(database);
        assertThat(stores).map(store -> nodeOn(store).sequence("k").next()).containsExactly(1L, 1001L, 2001L, 3001L);
    }

    @ParameterizedTest
    @CsvSource({
        "ORA-01017: invalid credential, 72000, 1017, 4",
        "ORA-28000: The account is locked., 99999, 28000, 4",
        "Account is locked., HY000, 3118, 4",
        "Your password has expired., S1000, 1862, 4",
        "Cannot open database, S0001, 4060, 30",
        "Login failed for user, S0001, 18456, 4",
        "password authentication failed, 28P01, 0, 4"
    })
    void aRefusedLoginIsReportedAtOnceAndRetriedSlowly(
            String message, String state, int code, int loginsInHalfAMinute) {
        AtomicInteger logins = new AtomicInteger();
        SegmentStore store = closing(JdbcSegmentStore.connectingWith(() -> {
                    logins.incrementAndGet();
                    throw new SQLException(message, state, code);
                })
                .clock(clock)
                .build());
        List<Integer> loginsBySecond = new ArrayList<>();

        for (int second = 0; second < 30; second++) {
            assertThatThrownBy(store::check)
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining(message);
            assertThatThrownBy(store::check).hasMessageContaining(message);
            loginsBySecond.add(logins.get());
            clock.advance(Duration.ofSeconds(1));
        }

        assertThat(loginsBySecond).startsWith(1, 2).endsWith(loginsInHalfAMinute);
    }

    @FullTier
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void aPoolAsLargeAsTheUsersLimitLendsAConnection(Engine engine) {
        database = closing(engine.newDatabase());
        String user = TableUser.createIn(database).name();
        database.execute("alter user " + user
                + (engine == Engine.POSTGRESQL ? " connection limit 1" : " with max_user_connections 1"));
        DataSource pool = database.pool(config -> {
            config.setUsername(user);
            config.setPassword(TableUser.PASSWORD);
            config.setMaximumPoolSize(1);
        });

        assertThat(nodeOn(JdbcSegmentStore.create(pool)).sequence("k").next()).isEqualTo(1);
    }

    @FullTier
    @Test
    void anOldConnectionStaysInUseWhileNoNewOneCanBeHad() {
        database = closing(Engine.POSTGRESQL.newDatabase());
        AtomicInteger logins = new AtomicInteger();
        SegmentStore store = closing(JdbcSegmentStore.connectingWith(() -> {
                    if (logins.incrementAndGet() > 1) {
                        throw new SQLException("Connection refused", "08001");
                    }
                    return database.connect();
                })
                .clock(clock)
                .build());
        store.getAndUpdate("k", INCREMENT);
        clock.advance(Duration.ofSeconds(1));

        assertThat(store.getAndUpdate("k", INCREMENT)).isNotNull();

        assertThat(logins).hasValue(2);
        assertThat(store.read(Set.of("k"))).containsKey("k");
    }

    @FullTier
    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:mariadb://user:hunter2@127.0.0.1:PORT/shop",
                "jdbc:mariadb://user:hunter2/x:y@127.0.0.1:PORT/shop",
                "jdbc:mariadb:/127.0.0.1:PORT/shop?password=hunter2",
                "jdbc:mariadb://127.0.0.1:PORT/shop&password=hunter2",
                "jdbc:mariadb://127.0.0.1:PORT;user=u;password=hunter2",
                "jdbc:mysql://127.0.0.1:PORTx/shop?password=hunter2",
                "jdbc:mysql://127.0.0.1:PORT/shop?password=hunter2%zz",
                "jdbc:mysql://127.0.0.1:PORT/shop;password=hunter2",
                "jdbc:postgresql://127.0.0.1:PORTx/shop?password=hunter2",
                "jdbc:postgres://user:hunter2@127.0.0.1:PORT/shop",
                "jdbc:h2:shop;password=hunter2"
            })
    void noErrorShowsThePasswordOfAMistypedUrl(String template) {
        database = closing(Engine.MARIADB.newDatabase());
        String url = template.replace("PORT", database.url().replaceAll(".*:(\\d+)/.*", "$1"));
        Properties login = new Properties();
        login.setProperty("user", database.user());
        login.setProperty("password", database.password());
        HikariDataSource pool = closing(new HikariDataSource());
        pool.setJdbcUrl(url);

        for (SegmentStore store :
                List.of(JdbcSegmentStore.builder(url, login).build(), JdbcSegmentStore.create(pool))) {
            Throwable failure = catchThrowable(closing(store)::check);
            assertThat(failure).isInstanceOf(IdGenException.class);
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            assertThat(trace + " " + store).doesNotContain("hunter2");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:mariadb://ADDRESSx/shop",
                "jdbc:mariadb:/ADDRESS/shop",
                "jdbc:mariadb://ADDRESS/shop?connectTimeout=soon",
                "jdbc:mysql://ADDRESSx/shop",
                "jdbc:mysql://ADDRESS/shop?password=a%zz",
                "jdbc:postgresql://ADDRESSx/shop",
                "jdbc:postgres://ADDRESS/shop",
                "jdbc:h2:shop",
                "jdbc:h2:mem:shop;NO_SUCH_OPTION=1"
            })
    void aUrlThatCannotBeParsedIsRefusedAndNotWaitedFor(String url) throws IOException {
        for (SegmentStore store : storesOn(url)) {
            assertThatThrownBy(nodeOn(store).sequence("k")::next)
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContainingAll("No JDBC driver accepts", "Check the URL")
                    .hasCauseInstanceOf(SQLException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql", "postgresql"})
    void aServerThatIsDownIsNotTakenForABadUrl(String driver) throws IOException {
        for (SegmentStore store : storesOn("jdbc:" + driver + "://ADDRESS/shop")) {
            assertThatThrownBy(closing(store)::check).isExactlyInstanceOf(IdGenException.class);
        }
    }

    @Test
    void aDataSourceWhoseDriverIsNotRegisteredMayOnlyBeDown() {
        assertThatThrownBy(closing(JdbcSegmentStore.create(new WithPrivateDriver()))::check)
                .isExactlyInstanceOf(IdGenException.class);
    }

    public static final class WithPrivateDriver extends BasicDataSource {
        @Override
        public String getUrl() {
            return "jdbc:private://db/shop";
        }

        @Override
        public Connection getConnection() throws SQLException {
            throw new SQLException("Connection refused", "08001");
        }
    }

    /** ADDRESS stands for a port that the test holds and that refuses connections. */
    private List<SegmentStore> storesOn(String template) throws IOException {
        Socket reserved = closing(new Socket());
        reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        String url = template.replace("ADDRESS", "127.0.0.1:" + reserved.getLocalPort());
        HikariDataSource hikari = closing(new HikariDataSource());
        hikari.setJdbcUrl(url);
        BasicDataSource borrowed = closing(new BasicDataSource());
        borrowed.setUrl(url);
        return List.of(
                JdbcSegmentStore.builder(url, new Properties()).build(),
                JdbcSegmentStore.create(hikari),
                JdbcSegmentStore.create(borrowed));
    }

    @Test
    void objectsAmongTheDriversPropertiesArePassedOn() throws SQLException {
        database = closing(Engine.H2.newDatabase());
        Object tokenProvider = new Object();
        try (RecordingDriver driver = new RecordingDriver(database)) {
            HikariDataSource pool = closing(new HikariDataSource());
            pool.setJdbcUrl(RecordingDriver.URL);
            pool.addDataSourceProperty("tokens", tokenProvider);

            closing(JdbcSegmentStore.create(pool)).check();
            closing(JdbcSegmentStore.builder(RecordingDriver.URL, pool.getDataSourceProperties())
                            .build())
                    .check();

            assertThat(driver.logins).map(login -> login.get("tokens")).containsExactly(tokenProvider, tokenProvider);
        }
    }

    private static final class RecordingDriver extends org.h2.Driver implements AutoCloseable {
        static final String URL = "jdbc:recording:";

        final List<Properties> logins = new CopyOnWriteArrayList<>();
        private final TestDatabase target;

        RecordingDriver(TestDatabase target) throws SQLException {
            this.target = target;
            DriverManager.registerDriver(this);
        }

        @Override
        public boolean acceptsURL(String url) {
            return url.equals(URL);
        }

        @Override
        public Connection connect(String url, Properties properties) throws SQLException {
            if (!acceptsURL(url)) {
                return null;
            }
            logins.add(properties);
            return target.connect();
        }

        @Override
        public void close() throws SQLException {
            DriverManager.deregisterDriver(this);
        }
    }
}
