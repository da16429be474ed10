package dev.idgen.internal.table;

import dev.idgen.IdAllocator;
import dev.idgen.OnH2;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.stream.Stream;

/** An application's database, {@link #shop}, and one connection to it. The counters are elsewhere, on H2. */
abstract class TableFixture extends OnH2 {
    TestDatabase shop;
    Connection connection;

    void open(Engine engine, String... sql) throws SQLException {
        shop = closing(engine.newDatabase());
        shop.execute(sql);
        connection = closing(shop.connect());
    }

    /** The table "orders" on a new node. */
    IdSource orders() {
        return orders(node());
    }

    IdSource orders(IdAllocator node) {
        return new TableBindings(() -> node).ids("", idOf("orders"), "orders", KeyTables.NONE);
    }

    long next(IdSource source) {
        return (Long) source.next(IdType.LONG, () -> connection);
    }

    void insert(Object id, String email) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("insert into orders (id, email) values (?, ?)")) {
            insert.setObject(1, id);
            insert.setString(2, email);
            insert.executeUpdate();
        }
    }

    static KeyColumn idOf(String table) {
        return new KeyColumn(table, "id");
    }

    static KeyTables tables(String... names) {
        return connection -> Stream.of(names).map(TableFixture::idOf).toList();
    }
}
