package dev.idgen.examples.service;

import dev.idgen.hibernate.SegmentId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "orders")
class Order {
    @Id
    @SegmentId
    @Nullable
    Long id;

    String customer;

    Order() {
        this("");
    }

    Order(String customer) {
        this.customer = customer;
    }
}
