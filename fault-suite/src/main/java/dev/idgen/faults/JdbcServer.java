package dev.idgen.faults;

import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.util.Map;
import java.util.stream.Collectors;

/** What MariaDB and PostgreSQL have in common. */
abstract class JdbcServer implements Server {
    static final String TABLE = "idgen_segment";
    static final String BACKUP = "counter_backup";

    volatile LocalServer server;
    volatile TestDatabase database;

    JdbcServer(LocalServer server) {
        this.server = server;
        this.database = server.newDatabase();
    }

    /** The statement that makes an empty {@code copy} of {@code table}, unless it exists. */
    abstract String createLike(String copy, String table);

    /** The statements that begin a transaction which has the table to itself. */
    abstract String beginExclusively();

    @Override
    public int port() {
        return server.port();
    }

    String urlThrough(int port) {
        return database.url().replace(":" + port() + "/", ":" + port + "/");
    }

    @Override
    public Controls controls() {
        return new Controls(server::kill, server::restart, server::freeze, server::thaw);
    }

    @Override
    public void deleteRow(String key) {
        database.execute("delete from " + TABLE + " where name = '" + key + "'");
    }

    @Override
    public void dropTable() {
        database.execute("drop table " + TABLE);
    }

    @Override
    public Map<String, Long> counters() {
        return counters(database, TABLE);
    }

    @Override
    public Map<String, Long> backUp() {
        database.execute("drop table if exists " + BACKUP, createLike(BACKUP, TABLE), copy(TABLE, BACKUP));
        return counters(database, BACKUP);
    }

    @Override
    public void restore() {
        database.execute(
                createLike(TABLE, BACKUP), beginExclusively(), "delete from " + TABLE, copy(BACKUP, TABLE), "commit");
    }

    private static String copy(String from, String to) {
        return "insert into " + to + " select * from " + from;
    }

    static Map<String, Long> counters(TestDatabase database, String table) {
        return Node.KEYS.stream()
                .collect(Collectors.toMap(
                        key -> key,
                        key -> database.queryLong("select max(max_id) from " + table + " where name = '" + key + "'")));
    }

    @Override
    public void close() {
        server.close();
    }
}
