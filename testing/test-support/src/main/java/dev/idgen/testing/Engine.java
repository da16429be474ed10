package dev.idgen.testing;

import java.util.Arrays;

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
    /** Needs Docker and the Maven profile {@code commercial-databases}. Tag its tests "commercial". */
    SQL_SERVER,
    /** Needs Docker and the Maven profile {@code commercial-databases}. Tag its tests "commercial". */
    ORACLE;

    /**
     * Creates an empty database. Where the engine cannot be had this skips the calling test, or fails it with {@code
     * CI=true}.
     */
    public TestDatabase newDatabase() {
        skipIfLeftOut();
        return switch (this) {
            case H2 -> EmbeddedDatabases.h2();
            case SQLITE -> EmbeddedDatabases.sqlite();
            case HSQLDB -> EmbeddedDatabases.hsqldb();
            default -> SharedServers.get(this).newDatabase();
        };
    }

    /** Skips the calling test if {@code IDGEN_TEST_WITHOUT} names this engine. */
    void skipIfLeftOut() {
        String[] leftOut =
                System.getenv().getOrDefault("IDGEN_TEST_WITHOUT", "").split(",", -1);
        if (Arrays.stream(leftOut).anyMatch(name()::equalsIgnoreCase)) {
            throw Unavailable.skip(name(), "IDGEN_TEST_WITHOUT says so");
        }
    }
}
