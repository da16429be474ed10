package dev.idgen.jdbc;

import static dev.idgen.Concurrently.draw;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.alibaba.druid.pool.DruidDataSource;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import dev.idgen.Concurrently;
import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.IdTimeoutException;
import dev.idgen.SegmentStore;
import dev.idgen.StoreFixture;
import dev.idgen.StoreSetupException;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Properties;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Locks, rights, pools and outages, which only a real database shows. */
class RealServerTest extends StoreFixture {
    private static final Duration BRIEF = Duration.ofMillis(200);

    private TestDatabase database;

    private void on(Engine engine) {
        database = closing(engine.newDatabase());
    }

    @Override
    protected SegmentStore connect() {
        return JdbcSegmentStore.create(database.pool(1));
    }

    @FullTier
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void aLockedRowDoesNotStopOtherKeys(Engine engine) throws SQLException {
        on(engine);
        node().sequence("locked").next();
        IdAllocator node = node();
        Connection operator = inTransaction("update idgen_segment set step = 7 where name = 'locked'");
        var blocked = Concurrently.start(node.sequence("locked")::next);
        await().atMost(PATIENT).until(() -> !node.storeStats().get(0).healthy());

        assertThat(node.sequence("free").next()).isEqualTo(1);

        assertThat(blocked).isNotDone();
        operator.rollback();
        assertThat(blocked.join()).isGreaterThan(1000);
    }

    @Test
    void aCallerWhoHoldsSqlitesWriteLockIsToldWhy() throws SQLException {
        on(Engine.SQLITE);
        IdSequence sequence = node(b -> b.timeout(BRIEF)).sequence("k");
        sequence.next();
        Connection caller = inTransaction("create table orders (id integer)");

        assertThatThrownBy(() -> sequence.next(2000))
                .isInstanceOf(IdTimeoutException.class)
                .hasMessageContainingAll("SQLite has one writer", "file of their own");
        caller.rollback();
    }

    @FullTier
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aFrozenAndThenACrashedServerAreOutlived(Engine engine) {
        LocalServer server = closing(engine == Engine.MARIADB ? LocalServer.mariadb() : LocalServer.postgresql());
        database = closing(server.newDatabase());
        SegmentStore store = JdbcSegmentStore.builder(database.pool(1))
                .statementTimeout(Duration.ofSeconds(1))
                .build();
        IdSequence sequence = node(store, b -> b.timeout(BRIEF)).sequence("k");
        sequence.next();

        server.freeze();
        assertThat(draw(sequence, 999)).endsWith(1000);
        assertThatThrownBy(sequence::next).isInstanceOf(IdTimeoutException.class);
        // Only the network timeout can end the call while the server is silent.
        await().atMost(PATIENT).until(() -> sequence.stats().failures() > 0);
        server.restart();

        await().atMost(PATIENT).until(() -> sequence.stats().held() > 0);
        assertThat(sequence.next()).isEqualTo(1001);
    }

    @FullTier
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void missingRightsAndAWrongPasswordAreReportedAtOnce(Engine engine) {
        on(engine);
        Properties login = userWithoutRights();
        IdSequence sequence = node(
                        JdbcSegmentStore.builder(database.url(), login).build(), b -> b)
                .sequence("k");
        assertThatThrownBy(sequence::next)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("create table idgen_segment (");

        login.setProperty("password", "wrong-secret");
        assertThatThrownBy(
                        closing(JdbcSegmentStore.builder(database.url(), login).build())::check)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageNotContaining("wrong-secret");
    }

    private Properties userWithoutRights() {
        String user = "u" + UUID.randomUUID().toString().substring(0, 8);
        database.execute("create table orders (id integer)");
        if (database.engine() == Engine.POSTGRESQL) {
            database.execute(
                    "create user " + user + " password 'secret'", "revoke create on schema public from public");
        } else {
            database.execute("create user " + user + " identified by 'secret'", "grant select on orders to " + user);
        }
        Properties login = new Properties();
        login.setProperty("user", user);
        login.setProperty("password", "secret");
        return login;
    }

    @FullTier
    @Test
    void thePrivateConnectionFollowsThePoolsSchemaButNotItsReadOnlyMode() {
        on(Engine.POSTGRESQL);
        database.execute("create schema by_setting", "create schema by_sql");
        HikariDataSource bySetting = database.pool(config -> {
            config.setSchema("by_setting");
            config.setReadOnly(true);
            config.setAutoCommit(false);
        });
        HikariDataSource bySql = database.pool(config -> config.setConnectionInitSql("set search_path = by_sql"));

        for (HikariDataSource pool : new HikariDataSource[] {bySetting, bySql}) {
            assertThat(node(JdbcSegmentStore.create(pool), b -> b).sequence("k").next())
                    .isEqualTo(1);
        }

        assertThat(database.queryLong("select a.max_id + b.max_id from by_setting.idgen_segment a"
                        + " join by_sql.idgen_segment b using (name) where name = 'k'"))
                .isEqualTo(2000);
    }

    @Test
    void thePrivateConnectionUsesThePoolsCurrentPassword() {
        on(Engine.H2);
        database.execute("create user app password 'old' admin");
        HikariDataSource rotated = database.pool(config -> config.setCredentials(Credentials.of("app", "old")));
        HikariDataSource provided =
                database.pool(config -> config.setCredentialsProvider(() -> Credentials.of("app", "old")));
        SegmentStore store = closing(JdbcSegmentStore.create(rotated));
        closing(JdbcSegmentStore.create(provided)).check();
        store.check();

        database.execute("alter user app set password 'new'");
        store.disconnect();
        assertThatThrownBy(store::check).isInstanceOf(StoreSetupException.class);
        rotated.getHikariConfigMXBean().setPassword("new");

        assertThat(node(store, b -> b).sequence("k").next()).isEqualTo(1);
    }

    @FullTier
    @Test
    void aCallerMayHoldTheWholeOfADruidPool() throws SQLException {
        on(Engine.MARIADB);
        DruidDataSource druid = closing(new DruidDataSource());
        druid.setUrl(database.url());
        druid.setUsername(database.user());
        druid.setPassword(database.password());
        druid.setMaxActive(1);
        druid.setDefaultAutoCommit(false);
        closing(druid.getConnection());

        assertThat(node(JdbcSegmentStore.create(druid), b -> b).sequence("k").next())
                .isEqualTo(1);
        assertThat(counter("k").maxId()).isEqualTo(1000);
    }

    @FullTier
    @Test
    void noMessageShowsAPasswordFromTheUrl() {
        on(Engine.MARIADB);
        String separator = database.url().contains("?") ? "&" : "?";
        String url = database.url() + separator + "user=" + database.user() + "&password=" + database.password();
        SegmentStore store =
                closing(JdbcSegmentStore.builder(url, new Properties()).build());
        store.check();
        SegmentStore driverless = closing(JdbcSegmentStore.builder("jdbc:none:x?password=secret", new Properties())
                .build());

        assertThat(store.toString()).contains("jdbc:mariadb:", "database ").doesNotContain(database.password());
        assertThatThrownBy(driverless::check).hasMessageContaining("jdbc:none:").hasMessageNotContaining("secret");
    }

    private Connection inTransaction(String sql) throws SQLException {
        Connection connection = closing(database.connect());
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
        return connection;
    }
}
