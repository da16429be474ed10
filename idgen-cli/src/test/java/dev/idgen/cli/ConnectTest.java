package dev.idgen.cli;

import static dev.idgen.cli.Cli.idgen;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.RedisServer;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores files, logins, and what errors show of them. */
class ConnectTest extends OnH2 {
    @TempDir
    Path directory;

    private Cli.Result statusWithFile(String text, Charset charset) throws IOException {
        Path file = Files.writeString(directory.resolve("stores.txt"), text.replace("URL", url), charset);
        return idgen("status", "--stores", file.toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFURL table=a\r\nURL table=b\r\n",
                "URL table=a\rURL table=b",
                "\n  # it's a comment\n\tURL\ttable=a   # the first\n\n \nURL\u00a0table=b \n\n",
                "\"URL\" table=a\n'URL' table=\"b\"",
                "“URL” TABLE = a\nURL table='b'"
            })
    void aFileGivesTheSameResultHoweverItWasTyped(String text) throws IOException {
        formSet("a", "b");

        assertThat(statusWithFile(text, UTF_8).succeeded())
                .isEqualTo(run("status", "a", "b").succeeded());
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void readsUtf16(String charset) throws IOException {
        formSet("a", "b");

        assertThat(statusWithFile("\uFEFFURL table=a\r\nURL table=b\r\n", Charset.forName(charset))
                        .succeeded())
                .isEqualTo(run("status", "a", "b").succeeded());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    db1/ids?password=s3cret           | must start with jdbc:
                    URL s3cret                        | something other than
                    URL hash=s3cret                   | something other than
                    URL URL                           | each store on its own
                    "URL;x=s3cret                     | quote is not closed
                    URL table=a table=b               | given twice
                    URL table=a-b                     | unquoted name
                    URL password-env=s3cret           | would have no effect
                    jdbc:h2:mem:x password-env=s3cret | environment lacks
                    jdbc:mysql://me:s3cret@db/ids     | no login before the host
                    jdbc:db2:ids:password=s3cret      | --driver JAR
                    redis://:s3 cret@                 | something other than
                    redis://:s3cret%@                 | URI
                    """)
    void anErrorNamesItsLineAndNoPassword(String line, String cause) throws IOException {
        assertThat(statusWithFile("# stores\r\nURL\r\n" + line, UTF_8).refused())
                .contains("stores.txt, line 3: ", cause)
                .doesNotContain("s3cret");
    }

    @Test
    void refusesWhatIsNoListOfStores() throws IOException {
        assertThat(statusWithFile("# none\n", UTF_8).refused()).contains("names no store");
        assertThat(statusWithFile("#".repeat(70_000), UTF_8).refused()).contains("64 KB");
        assertThat(statusWithFile("URL\n".repeat(17), UTF_8).refused()).contains("1 to 16");
        assertThat(idgen("status", "--stores", directory.resolve("absent").toString())
                        .refused())
                .contains("Cannot read");
        assertThat(idgen("status").refused()).contains("--store URL");
        assertThat(run("status --driver absent.jar", USUAL).refused()).contains("no file absent.jar");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "status jdbc:h2:mem:x;password=s3cret",
                "jdbc:h2:mem:x;password=s3cret",
                "status --password s3cret",
                "status --password=s3cret",
                "status -ps3cret",
                "status --ask-password s3cret",
                "status --ask-password=s3cret",
                "status --stores jdbc:h2:mem:x;password=s3cret",
                "status --user --store=jdbc:h2:mem:x;password=s3cret",
                "status --store jdbc:h2:mem:x;password=s3cret;typo",
                "status --store jdbc:h2:relative;password=s3cret",
                "skip-past orders jdbc:h2:mem:x;password=s3cret"
            })
    void aMisplacedPasswordIsNotRepeated(String command) {
        assertThat(idgen(command.split(" ")).refused()).doesNotContain("s3cret");
    }

    @FullTier
    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void takesThePasswordFromTheEnvironment(Engine engine) {
        try (TestDatabase server = engine.newDatabase()) {
            idgen("skip-past", "orders", "1", "--create", "--yes", "--store", Cli.url(server))
                    .succeeded();
            String[] common = {"status", "--store", server.url(), "--user", server.user()};
            new Cli("", Map.of("IDGEN_PASSWORD", server.password())).run(common).succeeded();
            new Cli("", Map.of("IDGEN_PASSWORD", "s3cret", "OWN", server.password()))
                    .run("status", "--store", server.url() + " password-env=OWN user=" + server.user())
                    .succeeded();

            assertThat(new Cli("", Map.of("IDGEN_PASSWORD", "s3cret"))
                            .run(common)
                            .refused())
                    .contains("--store", "password")
                    .doesNotContain("s3cret");
            assertThat(idgen("status", "--store", server.url(), "--ask-password")
                            .refused())
                    .contains("no terminal");
        }
    }

    @Test
    void namesADriverThatCannotBeLoaded() throws IOException {
        Path jar = directory.resolve("driver.jar");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
            zip.putNextEntry(new ZipEntry("META-INF/services/java.sql.Driver"));
            zip.write("org.example.Absent".getBytes(UTF_8));
        }

        assertThat(idgen("status", "--store", "jdbc:example:ids", "--driver", jar.toString())
                        .refused())
                .contains("cannot be loaded", "org.example.Absent");
    }

    @FullTier
    @Test
    void logsInToRedisWithAnyPassword() {
        String password = "s3cret@:/%+?";
        try (RedisServer redis = RedisServer.durable("requirepass " + password)) {
            assertThat(new Cli("", Map.of("IDGEN_PASSWORD", password))
                            .run("skip-past", "orders", "1", "--create", "--yes", "--store", redis.uri())
                            .succeeded())
                    .doesNotContain("s3cret");
            assertThat(new Cli("", Map.of("IDGEN_PASSWORD", "s3cret"))
                            .run("status", "--store", redis.uri())
                            .refused())
                    .doesNotContain("s3cret");
        }
    }
}
