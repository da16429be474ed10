package dev.idgen.internal.jdbc.sql;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** What differs by database. Each has its DDL in a file of its name, in the jar's folder dev/idgen/jdbc. */
public enum SqlDialect {
    MARIADB("mariadb"),
    MYSQL("mysql"),
    POSTGRESQL("postgresql"),
    H2("h2"),
    SQLITE("sqlite"),
    HSQLDB("hsql"),
    SQLSERVER("sql server"),
    ORACLE("oracle"),
    STANDARD("");

    private final String productName;

    SqlDialect(String productName) {
        this.productName = productName;
    }

    public static SqlDialect of(DatabaseMetaData database) throws SQLException {
        String product = database.getDatabaseProductName().toLowerCase(Locale.ROOT);
        return Arrays.stream(values())
                .filter(dialect -> product.contains(dialect.productName))
                .findFirst()
                .orElseThrow();
    }

    /** The shipped CREATE TABLE statement for {@code table}, without its comments and semicolon. */
    public String ddl(String table) {
        String file = "/dev/idgen/jdbc/" + name().toLowerCase(Locale.ROOT) + ".sql";
        try (InputStream in = Objects.requireNonNull(SqlDialect.class.getResourceAsStream(file), file)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .replaceAll("(?m)^--.*$|;", "")
                    .replace("idgen_segment", table)
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** How the caller's own transaction can be what keeps idgen waiting. */
    public Optional<String> timeoutHint() {
        return switch (this) {
            case SQLITE ->
                Optional.of("SQLite has one writer: while the caller's transaction holds the file's lock, idgen cannot"
                        + " reserve ids in it. Keep the counters in a file of their own (idgen.datasource.url).");
            case HSQLDB ->
                Optional.of("In MVCC mode, HSQLDB creates no table while a transaction is open, such as the"
                        + " caller's. Create the counter table beforehand.");
            default -> Optional.empty();
        };
    }

    public boolean isMySqlOrMariaDb() {
        return this == MYSQL || this == MARIADB;
    }

    public boolean isEmbedded() {
        return this == H2 || this == HSQLDB || this == SQLITE;
    }

    /** JDBC's setMaxRows would hide the limit from PostgreSQL's planner, and change MySQL's session. */
    boolean prefersLimitClause() {
        return this == POSTGRESQL || isMySqlOrMariaDb();
    }
}
