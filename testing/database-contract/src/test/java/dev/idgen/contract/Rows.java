package dev.idgen.contract;

import dev.idgen.hibernate.SegmentId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import java.util.UUID;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;

/** The application's objects, which both Hibernate and MyBatis write. */
final class Rows {
    /** The underscore means something in LIKE. */
    static final String FORMAT = "INV_{000000}";

    private Rows() {}

    @Entity(name = "orders")
    static class Order {
        @Id
        @SegmentId
        Long id;

        String item = UUID.randomUUID().toString();
    }

    @Entity(name = "invoices")
    static class Invoice {
        @Id
        @SegmentId(format = FORMAT)
        String id;

        String item = UUID.randomUUID().toString();
    }

    /** The statements leave the id to the database, as they did before idgen. */
    interface Mapper {
        @Insert("insert into ${prefix}orders (item) values (#{item})")
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void insertOrder(Order order);

        @Insert("<script>insert into ${prefix}orders (item) values"
                + " <foreach collection='list' item='order' separator=','>(#{order.item})</foreach></script>")
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void insertOrders(List<Order> orders);

        @Insert("insert into ${prefix}invoices (item) values (#{item})")
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void insertInvoice(Invoice invoice);
    }
}
