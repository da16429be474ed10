package dev.idgen.testing;

/**
 * A database and the driver that talks to it.
 *
 * <p>Each server starts on first use and serves the whole JVM. It is a container where Docker answers (unless {@code
 * IDGEN_TEST_DOCKER=false}), and otherwise a private process from local binaries.
 */
public enum Engine {
    H2,
    SQLITE,
    HSQLDB,
    POSTGRESQL,
    MARIADB,
    /** Without Docker this needs MySQL's own {@code mysqld}, on the PATH or named by {@code IDGEN_MYSQLD}. */
    MYSQL,
    /** Needs Docker and the Maven profile {@code commercial-databases}. */
    SQL_SERVER,
    /** Needs Docker and the Maven profile {@code commercial-databases}. */
    ORACLE;

    /**
     * Creates an empty database. Where the engine cannot be had this skips the calling test, except that with {@code
     * CI=true} a missing MariaDB or PostgreSQL fails it.
     */
    public TestDatabase newDatabase() {
        return switch (this) {
            case H2 -> EmbeddedDatabases.h2();
            case SQLITE -> EmbeddedDatabases.sqlite();
            case HSQLDB -> EmbeddedDatabases.hsqldb();
            default -> SharedServers.get(this).newDatabase();
        };
    }
}
