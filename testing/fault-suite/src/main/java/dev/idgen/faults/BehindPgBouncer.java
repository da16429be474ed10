package dev.idgen.faults;

import dev.idgen.testing.PgBouncer;

/** PostgreSQL behind PgBouncer in transaction mode. Servers change behind it while the nodes' connections stay open. */
final class BehindPgBouncer extends PostgreSql {
    /** Stands for the host name through which PgBouncer finds the primary. */
    private final Proxy primary = new Proxy(() -> server.port());

    /** Fewer server connections than nodes, so that they share sessions. */
    private final PgBouncer bouncer = PgBouncer.inFrontOf(
            database.withUrl(urlThrough(primary.port())), "default_pool_size = 2", "server_login_retry = 1");

    @Override
    public int port() {
        return bouncer.port();
    }

    @Override
    public Endpoint endpoint(int port) {
        String url = bouncer.database().url().replace(":" + bouncer.port() + "/", ":" + port + "/");
        return new Endpoint.Jdbc(url, database.user(), database.password());
    }

    /** PgBouncer closes its server connections when the host name leads elsewhere. */
    @Override
    public OldPrimary promoteReplica() {
        OldPrimary old = super.promoteReplica();
        primary.cut();
        primary.heal();
        return old;
    }

    @Override
    public void close() {
        try (primary;
                bouncer) {
            super.close();
        }
    }
}
