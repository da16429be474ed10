package dev.idgen.examples.quarkus;

import dev.idgen.IdAllocator;
import dev.idgen.hibernate.SegmentIds;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManagerFactory;

/** Lets beans inject the allocator that the entities draw from. */
class Allocators {
    @Singleton
    IdAllocator allocator(EntityManagerFactory factory) {
        return SegmentIds.of(factory).allocator();
    }
}
