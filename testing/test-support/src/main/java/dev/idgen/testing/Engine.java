package dev.idgen.testing;

import java.util.Arrays;
import org.opentest4j.TestAbortedException;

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

    /** The quick tier has only the engines that run inside the test's JVM. */
    public boolean isInThisTier() {
        return this == H2 || this == SQLITE || this == HSQLDB || Tier.isFull();
    }

    /** Creates an empty database. Where the engine cannot be had, this fails and says how to get it. */
    public TestDatabase newDatabase() {
        requireInThisRun();
        return switch (this) {
            case H2 -> EmbeddedDatabases.h2();
            case SQLITE -> EmbeddedDatabases.sqlite();
            case HSQLDB -> EmbeddedDatabases.hsqldb();
            default -> SharedServers.get(this).newDatabase();
        };
    }

    /** Fails the calling test in the wrong tier, and skips it if the developer has left this engine out. */
    void requireInThisRun() {
        if (!isInThisTier()) {
            Tier.requireFull(name());
        }
        String[] leftOut =
                System.getenv().getOrDefault("IDGEN_TEST_WITHOUT", "").split(",", -1);
        if (Arrays.stream(leftOut).anyMatch(name()::equalsIgnoreCase)) {
            throw new TestAbortedException("IDGEN_TEST_WITHOUT names " + name() + ".");
        }
    }
}
