package dev.idgen.examples.orders;

import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/** Saves one order. idgen needs no settings: it keeps its counters in the factory's database. */
public final class QuickStart {
    private QuickStart() {}

    public static void main(String[] args) {
        try (SessionFactory factory = new Configuration()
                .addAnnotatedClass(Order.class)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:shop")
                .setProperty("hibernate.hbm2ddl.auto", "update")
                .buildSessionFactory()) {
            Order order = new Order();
            factory.inTransaction(session -> session.persist(order));
            System.out.println("Saved order " + order.id);
        }
    }
}
