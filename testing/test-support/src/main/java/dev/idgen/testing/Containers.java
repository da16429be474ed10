package dev.idgen.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.JdbcDatabaseContainer;
import org.testcontainers.mariadb.MariaDBContainer;
import org.testcontainers.mssqlserver.MSSQLServerContainer;
import org.testcontainers.mysql.MySQLContainer;
import org.testcontainers.oracle.OracleContainer;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** Servers in Docker. */
final class Containers {
    private Containers() {}

    static boolean canRun(Engine engine) {
        boolean hasDriver = switch (engine) {
            case SQL_SERVER -> hasDriver("com.microsoft.sqlserver.");
            case ORACLE -> hasDriver("oracle.");
            default -> true;
        };
        return hasDriver && dockerIsSetUp() && DockerClientFactory.instance().isDockerAvailable();
    }

    static DatabaseServer start(Engine engine) {
        return switch (engine) {
            case POSTGRESQL ->
                start(
                        engine,
                        new PostgreSQLContainer("postgres:17")
                                .withCommand("postgres", "-c", "fsync=off", "-c", "max_connections=300"),
                        5432,
                        "test");
            case MARIADB -> start(engine, new MariaDBContainer("mariadb:11.4"), 3306, "root");
            case MYSQL -> start(engine, new MySQLContainer("mysql:8.4"), 3306, "root");
            case SQL_SERVER ->
                start(
                        engine,
                        new MSSQLServerContainer("mcr.microsoft.com/mssql/server:2022-latest").acceptLicense(),
                        1433,
                        "sa");
            case ORACLE -> start(engine, new OracleContainer("gvenzl/oracle-free:23-slim-faststart"), 1521, "system");
            default -> throw new IllegalArgumentException(engine + " has no image");
        };
    }

    private static DatabaseServer start(
            Engine engine, JdbcDatabaseContainer<?> container, int port, String administrator) {
        container.start();
        String address = container.getHost() + ":" + container.getMappedPort(port);
        return new DatabaseServer(engine, address, administrator, container.getPassword(), true);
    }

    private static boolean hasDriver(String packagePrefix) {
        return DriverManager.drivers()
                .anyMatch(driver -> driver.getClass().getName().startsWith(packagePrefix));
    }

    /** Spares machines without Docker the seconds and the page of errors that Testcontainers' search costs. */
    private static boolean dockerIsSetUp() {
        if ("false".equals(System.getenv("IDGEN_TEST_DOCKER"))) {
            return false;
        }
        String home = System.getProperty("user.home");
        return System.getenv("DOCKER_HOST") != null
                || Stream.of(
                                Path.of("/var/run/docker.sock"),
                                Path.of(home, ".docker/run/docker.sock"),
                                Path.of(home, ".docker/desktop/docker.sock"),
                                Path.of(home, ".testcontainers.properties"))
                        .anyMatch(Files::exists);
    }
}
