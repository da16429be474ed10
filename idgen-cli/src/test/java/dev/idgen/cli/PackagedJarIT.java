package dev.idgen.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.RedisServer;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs target/idgen.jar as an operator does, with only the drivers that are inside it. */
class PackagedJarIT {
    @TempDir
    Path directory;

    private Cli.Result idgen(String... args) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx32m",
                "-jar",
                "target/idgen.jar"));
        command.addAll(List.of(args));
        Path out = directory.resolve("out");
        Path err = directory.resolve("err");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        // The JVM would announce these on its error output.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        return new Cli.Result(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    @FullTier
    @Test
    void reachesEveryKindOfStoreAndLogsNothing() throws Exception {
        try (TestDatabase mariaDb = Engine.MARIADB.newDatabase();
                TestDatabase postgres = Engine.POSTGRESQL.newDatabase();
                RedisServer redis = RedisServer.durable()) {
            String asMySql = Cli.url(mariaDb).replace("jdbc:mariadb:", "jdbc:mysql:");
            String h2 = "jdbc:h2:" + directory.resolve("ids");
            String stores = Files.write(
                            directory.resolve("stores.txt"), List.of(asMySql, Cli.url(postgres), h2, redis.uri()))
                    .toString();

            idgen("skip-past", "orders", "5000", "--create", "--yes", "--stores", stores)
                    .succeeded();
            Cli.Result status = idgen("status", "--stores", stores);

            assertThat(status.succeeded()).contains("3 mod 4").containsPattern("orders +5000");
            assertThat(status.err()).isEmpty();
            assertThat(idgen("status", "--store", asMySql + "&requireSSL=true").refused())
                    .contains("ssl");
        }
    }

    @FullTier
    @Test
    void logsInToMySql8() throws Exception {
        try (TestDatabase mySql = Engine.MYSQL.newDatabase()) {
            // The server caches a login that has succeeded, so each way in needs a user that has never logged in.
            String url =
                    mySql.url().split("\\?", 2)[0] + "?serverTimezone=UTC&characterEncoding=utf8&password=s3cret&user=";
            for (String user : List.of("with_tls", "without_tls")) {
                mySql.execute("create user " + user + " identified by 's3cret'", "grant all on *.* to " + user);
            }
            mySql.execute("create table orders (id int auto_increment primary key)", "insert into orders values (7)");

            idgen("skip-past", "orders", "5000", "--create", "--yes", "--store", url + "with_tls")
                    .succeeded();

            assertThat(idgen("check", "--store", url + "without_tls&useSSL=false")
                            .succeeded())
                    .containsPattern("orders +7 +5000 +- +yes");
        }
    }

    @Test
    void takesAnotherDriver() throws Exception {
        String url = "jdbc:hsqldb:mem:ids;hsqldb.write_delay=false";
        Path driver = Path.of(Class.forName("org.hsqldb.jdbc.JDBCDriver")
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());

        assertThat(idgen("status", "--store", url).refused()).contains("--driver JAR");
        assertThat(idgen("status", "--store", url, "--driver", driver.toString())
                        .refused())
                .contains("no counters");
    }

    @Test
    void knowsItsVersion() throws Exception {
        assertThat(idgen("--version").succeeded()).containsPattern("^idgen \\d+\\.\\d+");
    }

    @Test
    void aDriverDoesNotLogAMalformedUrl() throws Exception {
        assertThat(idgen("status", "--store", "jdbc:postgresql://localhost/a/b?password=s3cret")
                        .refused())
                .doesNotContain("s3cret");
    }

    @FullTier
    @Test
    void showsMoreCountersThanItsHeapCouldHold() throws Exception {
        try (TestDatabase postgres = Engine.POSTGRESQL.newDatabase()) {
            postgres.execute(
                    Cli.idgen("ddl", "postgresql").succeeded(),
                    "insert into idgen_segment (name, max_id) select lpad(n::text, 120, 'k'), n from generate_series(1, 150000) n");

            assertThat(idgen("status", "--store", Cli.url(postgres)).succeeded().strip())
                    .endsWith("Counters: 150000");
        }
    }
}
