package dev.idgen.faults;

import java.util.List;
import java.util.function.Supplier;

/** A kind of store under test. */
enum Target {
    MARIADB("MariaDB"),
    POSTGRESQL("PostgreSQL"),
    STRIPES("Stripes"),
    REDIS("Redis");

    final String title;

    Target(String title) {
        this.title = title;
    }

    List<Supplier<Server>> servers() {
        return switch (this) {
            case MARIADB -> List.of(MariaDb::new);
            case POSTGRESQL -> List.of(PostgreSql::new);
            case STRIPES -> List.of(MariaDb::new, PostgreSql::new, Redis::new);
            case REDIS -> List.of(Redis::new);
        };
    }

    boolean canSuffer(Fault.Kind kind) {
        return this != MARIADB || kind != Fault.Kind.PROMOTE_REPLICA;
    }
}
