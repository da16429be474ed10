package dev.idgen.examples.mybatis;

import org.jspecify.annotations.Nullable;

final class Invoice {
    @Nullable
    String id;

    final long orderId;

    Invoice(Order order) {
        this.orderId = order.id;
    }
}
