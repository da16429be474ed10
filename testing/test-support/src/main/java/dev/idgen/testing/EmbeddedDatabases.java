package dev.idgen.testing;

import java.nio.file.Path;
import java.util.UUID;

/** Databases inside the test's JVM. They keep their data while no connection is open. */
final class EmbeddedDatabases {
    private EmbeddedDatabases() {}

    static TestDatabase h2() {
        return inMemory(Engine.H2, "jdbc:h2:mem:" + uniqueName() + ";DB_CLOSE_DELAY=-1");
    }

    static TestDatabase hsqldb() {
        return inMemory(Engine.HSQLDB, "jdbc:hsqldb:mem:" + uniqueName());
    }

    static TestDatabase sqlite() {
        Path directory = Machine.temporaryDirectory();
        String url = "jdbc:sqlite:" + directory.resolve("test.db");
        return new TestDatabase(Engine.SQLITE, url, "", "", database -> Machine.delete(directory));
    }

    private static TestDatabase inMemory(Engine engine, String url) {
        return new TestDatabase(engine, url, "SA", "", database -> database.execute("shutdown"));
    }

    private static String uniqueName() {
        return "test_" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    }
}
