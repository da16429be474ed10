package dev.idgen.examples.quarkus;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged application, since only that shows what Quarkus reads at which stage of its start. */
class DemoTest {
    @TempDir
    Path directory;

    record Run(int status, String output) {}

    @Test
    void entitiesGetIdsWhileTransactionsHoldThePoolAndAfterARollback() throws Exception {
        Run run = start(
                Map.of(), "-Dquarkus.datasource.jdbc.max-size=1", "-Dquarkus.datasource.jdbc.acquisition-timeout=60s");

        assertThat(run.output())
                .contains("Saved customers [1, 2, 3, 4, 5, 6, 7, 8]")
                .contains("Rolled back order 1001", "Saved order 1002", "Drew ticket 1")
                .doesNotContain("WARN");
        assertThat(run.status()).isZero();
        assertThat(query("select id from orders")).containsExactly(1002L);
        assertThat(query("select max_id from idgen_segment where name in ('orders', 'customer')"))
                .hasSize(2)
                .allMatch(counter -> counter >= 1000);
    }

    @Test
    void variablesAndProfilesWorkAsForAnyOtherSetting() throws Exception {
        Run run = start(
                Map.of(
                        "IDGEN_KEYS_ORDERS_START_ABOVE", "5000",
                        "IDGEN_KEYS_GIFT_TICKETS_START_ABOVE", "70",
                        "IDGEN_HIBERNATE_EXCLUDE_ENTITIES", "Customer",
                        "IDGEN_SERVICE_HOST", "127.0.0.1"),
                "-D%prod.idgen.jdbc.table=${table:counters}",
                "-D%dev.idgen.stepp=1");

        assertThat(run.output()).contains("Saved order 5002", "Drew ticket 71", "IDGEN_SERVICE_HOST is no setting");
        assertThat(query("select count(*) from counters where name in ('orders', 'customer')"))
                .containsExactly(1L);
    }

    @Test
    void aMisspeltSettingStopsStartUp() throws Exception {
        assertRefused(start(Map.of(), "-Didgen.stepp=5"), "Unknown setting \"idgen.stepp\"");
    }

    @Test
    void aMisspeltVariableInASectionStopsStartUp() throws Exception {
        assertRefused(start(Map.of("IDGEN_JDBC_TABEL", "counters")), "Unknown setting \"idgen.jdbc.tabel\"");
    }

    @Test
    void anExpressionWithoutAValueStopsStartUp() throws Exception {
        assertRefused(start(Map.of(), "-Didgen.datasource.url=${counters.url}"), "counters.url");
    }

    @Test
    void aReplacementThatArrivesAfterTheMappingStopsStartUp() throws Exception {
        assertRefused(
                start(Map.of(), "-Dquarkus.hibernate-orm.unsupported-properties.\"idgen.hibernate.replace\"=identity"),
                "came too late");
    }

    private static void assertRefused(Run run, String reason) {
        assertThat(run.output()).contains(reason).doesNotContain("Saved");
        assertThat(run.status()).isNotZero();
    }

    private Run start(Map<String, String> variables, String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dquarkus.datasource.jdbc.url=" + url()));
        command.addAll(List.of(options));
        command.addAll(List.of("-jar", "target/quarkus-app/quarkus-run.jar"));
        Path log = directory.resolve("log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("IDGEN_"));
        builder.environment().putAll(variables);
        Process process = builder.start();
        try {
            return new Run(process.waitFor(), Files.readString(log));
        } finally {
            process.destroyForcibly();
        }
    }

    private String url() {
        return "jdbc:h2:" + directory.resolve("shop");
    }

    private List<Long> query(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url());
                ResultSet rows = connection.createStatement().executeQuery(sql)) {
            List<Long> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getLong(1));
            }
            return values;
        }
    }
}
