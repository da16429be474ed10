package dev.idgen.jakartadata;

import dev.idgen.hibernate.SegmentId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** Lacks {@code @GeneratedValue}. */
@Entity
public class Note {
    @Id
    @SegmentId
    Long id;

    String text = "";
}
