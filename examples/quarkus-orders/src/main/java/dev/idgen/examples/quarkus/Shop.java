package dev.idgen.examples.quarkus;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;

@ApplicationScoped
class Shop {
    @Transactional
    Customer register() {
        Customer customer = new Customer();
        customer.persist();
        return customer;
    }

    @Transactional
    Order order() {
        Order order = new Order();
        order.persist();
        return order;
    }
}
