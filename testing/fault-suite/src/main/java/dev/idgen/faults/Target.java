package dev.idgen.faults;

import java.util.List;
import java.util.function.Supplier;

/** A kind of store under test. */
enum Target {
    MARIADB("MariaDB"),
    MYSQL("MySQL"),
    POSTGRESQL("PostgreSQL"),
    PGBOUNCER("PgBouncer"),
    STRIPES("Stripes"),
    REDIS("Redis");

    final String title;

    Target(String title) {
        this.title = title;
    }

    List<Supplier<Server>> servers() {
        return switch (this) {
            case MARIADB -> List.of(MySqlFamily::mariadb);
            case MYSQL -> List.of(MySqlFamily::mysql);
            case PGBOUNCER -> List.of(BehindPgBouncer::new);
            case POSTGRESQL -> List.of(PostgreSql::new);
            case STRIPES -> List.of(MySqlFamily::mariadb, PostgreSql::new, Redis::new);
            case REDIS -> List.of(Redis::new);
        };
    }

    boolean canSuffer(Fault.Kind kind) {
        return switch (kind) {
            // idgen refuses a Redis server that commits lazily, and the stripes include one.
            case KILL_LAZY_SERVER -> this != REDIS && this != STRIPES;
            case PG_RESTORE -> this == POSTGRESQL || this == PGBOUNCER;
            case MYSQL_DUMP -> this == MYSQL || this == MARIADB;
            default -> true;
        };
    }
}
