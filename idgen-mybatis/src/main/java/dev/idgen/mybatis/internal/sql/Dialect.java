package dev.idgen.mybatis.internal.sql;

import java.util.Locale;

/** The families of databases that disagree about strings, comments and brackets, or about their catalogues. */
public enum Dialect {
    MYSQL,
    POSTGRESQL,
    H2,
    ORACLE,
    OTHER;

    public static Dialect of(String productName) {
        return switch (productName.toLowerCase(Locale.ROOT)) {
            case "mysql", "mariadb" -> MYSQL;
            case "postgresql" -> POSTGRESQL;
            case "h2" -> H2;
            case "oracle" -> ORACLE;
            default -> OTHER;
        };
    }

    /** Whether the driver knows the current catalogue and schema without asking the server. */
    public boolean knowsItsSchema() {
        return this == MYSQL || this == H2;
    }

    /** Whether the catalogue shows every way in which the database may generate a key. */
    public boolean showsKeyGeneration() {
        return this != ORACLE && this != OTHER;
    }

    boolean nestsComments() {
        return this == POSTGRESQL || this == H2;
    }

    boolean hasDollarQuotes() {
        return this == POSTGRESQL || this == H2;
    }
}
