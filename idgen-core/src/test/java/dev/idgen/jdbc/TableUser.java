package dev.idgen.jdbc;

import dev.idgen.internal.jdbc.sql.SqlDialect;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.util.Properties;
import java.util.UUID;

/** A user who may read and write the counter table, and nothing else. */
record TableUser(String name) {
    static final String PASSWORD = "secret";

    /** Also creates the table. */
    static TableUser createIn(TestDatabase database) {
        String name = "u" + UUID.randomUUID().toString().substring(0, 8);
        String identified = database.engine() == Engine.POSTGRESQL ? " password '" : " identified by '";
        database.execute(
                SqlDialect.valueOf(database.engine().name()).ddl("idgen_segment"),
                "create user " + name + identified + PASSWORD + "'",
                "grant select, insert, update, delete on idgen_segment to " + name);
        return new TableUser(name);
    }

    JdbcSegmentStore storeIn(TestDatabase database) {
        return store(database.url(), name, PASSWORD);
    }

    static JdbcSegmentStore administratorsStoreIn(TestDatabase database) {
        return store(database.url(), database.user(), database.password());
    }

    private static JdbcSegmentStore store(String url, String user, String password) {
        Properties login = new Properties();
        login.setProperty("user", user);
        login.setProperty("password", password);
        return JdbcSegmentStore.builder(url, login).build();
    }
}
