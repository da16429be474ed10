package dev.idgen.jakartadata;

import dev.idgen.hibernate.SegmentId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;

/** Mapped as the manual says. */
@Entity
public class Book {
    @Id
    @SegmentId
    @GeneratedValue
    Long id;

    String text = "";
}
