package dev.idgen.testing;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;

/** The address of a running server and an administrator's credentials, wherever it runs. */
final class DatabaseServer {
    /** One count for all servers, since a copy of a server has the original's databases. */
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private final Engine engine;
    private final String address;
    private final String user;
    private final String password;
    private final boolean shared;

    DatabaseServer(Engine engine, String address, String user, String password, boolean shared) {
        this.engine = engine;
        this.address = address;
        this.user = user;
        this.password = password;
        this.shared = shared;
    }

    TestDatabase newDatabase() {
        String name = "test_" + DATABASES.incrementAndGet();
        if (engine == Engine.ORACLE) {
            administration().execute("create user " + name + " identified by " + password, "grant dba to " + name);
            return new TestDatabase(engine, url(name), name, password, database -> {});
        }
        administration().execute("create database " + name);
        return new TestDatabase(engine, url(name), user, password, database -> discard(name));
    }

    boolean acceptsConnections() {
        try (Connection connection = administration().connect()) {
            return connection.isValid(0);
        } catch (SQLException notYet) {
            return false;
        }
    }

    /** Only PostgreSQL's empty databases are large. A test's own server may be frozen by now, so it is left alone. */
    private void discard(String name) {
        if (shared && engine == Engine.POSTGRESQL) {
            administration().execute("drop database if exists " + name + " with (force)");
        }
    }

    private TestDatabase administration() {
        return existing(
                switch (engine) {
                    case POSTGRESQL -> "postgres";
                    case SQL_SERVER -> "master";
                    default -> "mysql";
                });
    }

    TestDatabase existing(String name) {
        return new TestDatabase(engine, url(name), user, password, database -> {});
    }

    private String url(String name) {
        return switch (engine) {
            case POSTGRESQL -> "jdbc:postgresql://" + address + "/" + name;
            case MARIADB -> "jdbc:mariadb://" + address + "/" + name;
            case MYSQL -> "jdbc:mysql://" + address + "/" + name;
            case SQL_SERVER -> "jdbc:sqlserver://" + address + ";encrypt=false;databaseName=" + name;
            case ORACLE -> "jdbc:oracle:thin:@" + address + "/freepdb1";
            case H2, SQLITE, HSQLDB -> throw new IllegalArgumentException(engine + " has no server");
        };
    }
}
