package dev.idgen.cli.takeover;

import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import org.junit.jupiter.api.AfterEach;

/** A table {@code orders} with one row, which still generates its own ids. */
abstract class WithOrders {
    TestDatabase database;
    Operator operator;

    void createOrders(Engine engine) {
        createOrders(engine, engine == Engine.POSTGRESQL ? "int generated always as identity" : "int auto_increment");
    }

    void createOrders(Engine engine, String column) {
        database = engine.newDatabase();
        operator = new Operator(database);
        database.execute("create table orders (id " + column + " primary key, writer int)");
        insertAsOldWriter();
    }

    long insertAsOldWriter() {
        database.execute("update orders set writer = 0 where writer = 1", "insert into orders (writer) values (1)");
        return database.queryLong("select id from orders where writer = 1");
    }

    void insert(long id) {
        database.execute("insert into orders values (" + id + ", 0)");
    }

    void runAsDba(String script) {
        database.execute(script.lines().filter(line -> !line.startsWith("--")).toArray(String[]::new));
    }

    @AfterEach
    void dropDatabase() {
        if (database != null) {
            database.close();
        }
    }
}
