package dev.idgen.examples.sharded;

import dev.idgen.hibernate.SegmentId;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

/** Mapped to the logical table, as if there were no shards. */
@Entity
@Table(name = "orders")
class Order {
    @Id
    @SegmentId
    @Nullable
    Long id;

    @Column(name = "customer_id")
    long customerId;

    Order() {}

    Order(long customerId) {
        this.customerId = customerId;
    }
}
