package dev.idgen.jakartadata;

import dev.idgen.hibernate.SegmentId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** Lacks {@code @GeneratedValue}, and Hibernate takes its 0 for an id. */
@Entity
public class Label {
    @Id
    @SegmentId(allowAssigned = true)
    long id;

    String text = "";
}
