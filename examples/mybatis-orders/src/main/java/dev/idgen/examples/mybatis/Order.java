package dev.idgen.examples.mybatis;

final class Order {
    long id;
    final String customer;

    Order(String customer) {
        this.customer = customer;
    }

    @Override
    public String toString() {
        return id + " " + customer;
    }
}
