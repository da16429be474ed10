package dev.idgen.mybatis;

import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;

/** Public, with accessors, as OGNL wants its beans. */
public class Order {
    private Long id;
    private String customer;
    private LocalDateTime createdAt;

    Order(String customer) {
        this(null, customer);
    }

    Order(Long id, String customer) {
        this.id = id;
        this.customer = customer;
    }

    static List<Order> of(String... customers) {
        return Arrays.stream(customers).map(Order::new).toList();
    }

    public Long getId() {
        return id;
    }

    public void setId(Long id) {
        this.id = id;
    }

    public String getCustomer() {
        return customer;
    }

    public void setCustomer(String customer) {
        this.customer = customer;
    }

    public LocalDateTime getCreatedAt() {
        return createdAt;
    }
}
