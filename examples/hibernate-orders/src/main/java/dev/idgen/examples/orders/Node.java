package dev.idgen.examples.orders;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/** One instance of the application. Nodes share nothing but the database. */
record Node(SessionFactory factory) implements AutoCloseable {
    static Node start() {
        return new Node(new Configuration()
                .addAnnotatedClass(Order.class)
                .addAnnotatedClass(IdentityOrder.class)
                .addAnnotatedClass(Invoice.class)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:demo")
                .setProperty("hibernate.hbm2ddl.auto", "update")
                .setProperty("hibernate.jdbc.batch_size", "50")
                .buildSessionFactory());
    }

    <T> List<T> insert(int count, Supplier<T> entity) {
        List<T> entities = Stream.generate(entity).limit(count).toList();
        factory.inTransaction(session -> entities.forEach(session::persist));
        return entities;
    }

    void execute(String sql) {
        factory.inTransaction(session -> session.createNativeMutationQuery(sql).executeUpdate());
    }

    <T> List<T> query(String sql, Class<T> row) {
        return factory.fromTransaction(
                session -> session.createNativeQuery(sql, row).getResultList());
    }

    @Override
    public void close() {
        factory.close();
    }
}
