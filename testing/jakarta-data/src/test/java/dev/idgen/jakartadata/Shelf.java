package dev.idgen.jakartadata;

import dev.idgen.hibernate.SegmentId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;

/** Has {@code @GeneratedValue}, and an id that is never null. */
@Entity
public class Shelf {
    @Id
    @SegmentId(allowAssigned = true)
    @GeneratedValue
    long id;

    String text = "";
}
