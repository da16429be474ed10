package dev.idgen.examples.quarkus;

import dev.idgen.hibernate.SegmentId;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.jspecify.annotations.Nullable;

@Entity(name = "orders")
public class Order extends PanacheEntityBase {
    @Id
    @SegmentId
    @Nullable
    public Long id;
}
