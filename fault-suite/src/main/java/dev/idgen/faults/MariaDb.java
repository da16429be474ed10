package dev.idgen.faults;

import dev.idgen.testing.LocalServer;

final class MariaDb extends JdbcServer {
    /** An administrator could write to a read-only server. */
    private static final String USER = "node";

    MariaDb() {
        super(LocalServer.mariadb());
        database.execute(
                "create user " + USER + " identified by '" + database.password() + "'",
                "grant select, insert, update, delete, create on * to " + USER);
    }

    @Override
    public Endpoint endpoint(int port) {
        return new Endpoint.Jdbc(urlThrough(port), USER, database.password());
    }

    @Override
    String createLike(String copy, String table) {
        return "create table if not exists " + copy + " like " + table;
    }

    @Override
    String beginExclusively() {
        // The lock ends with the connection.
        return "lock tables " + TABLE + " write, " + BACKUP + " read";
    }

    @Override
    public void refuseWrites(boolean refuse) {
        database.execute("set global read_only = " + refuse);
    }

    /** An OK packet: after the header, a zero, one changed row, no insert id, and the status. */
    @Override
    public boolean confirmsCommit(String request, String reply) {
        int inTransaction = 1;
        return request.contains("update " + TABLE)
                && reply.startsWith("\0\1\0", 4)
                && (reply.charAt(7) & inTransaction) == 0;
    }
}
