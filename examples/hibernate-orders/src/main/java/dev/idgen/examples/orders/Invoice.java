package dev.idgen.examples.orders;

import dev.idgen.hibernate.SegmentId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "invoices")
@SuppressWarnings("NullAway.Init") // Hibernate sets the number.
class Invoice {
    @Id
    @SegmentId(format = "INV-{yyyyMMdd}-{000000}", zone = "Europe/Berlin")
    String number;
}
