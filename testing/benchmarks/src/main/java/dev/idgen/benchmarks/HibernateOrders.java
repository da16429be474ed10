package dev.idgen.benchmarks;

import dev.idgen.hibernate.SegmentId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import org.jspecify.annotations.Nullable;

/** One order in five mappings that differ only in where the id comes from. Every generator has its default settings. */
final class HibernateOrders {
    private HibernateOrders() {}

    @MappedSuperclass
    static class Details {
        String customer = "a regular customer";
        long cents = 1999;
    }

    @Entity(name = "assigned_orders")
    static class Assigned extends Details {
        @Id
        @Nullable
        Long id;
    }

    @Entity(name = "idgen_orders")
    static class Idgen extends Details {
        @Id
        @SegmentId
        @Nullable
        Long id;
    }

    @Entity(name = "sequence_orders")
    static class Sequence extends Details {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE)
        @Nullable
        Long id;
    }

    @Entity(name = "table_orders")
    static class Table extends Details {
        @Id
        @GeneratedValue(strategy = GenerationType.TABLE)
        @Nullable
        Long id;
    }

    @Entity(name = "identity_orders")
    static class Identity extends Details {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        @Nullable
        Long id;
    }
}
