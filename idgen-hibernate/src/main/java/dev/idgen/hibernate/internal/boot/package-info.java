/** Starts and stops idgen with each factory: the checks at start-up, the allocator and the counters' database. */
@NullMarked
package dev.idgen.hibernate.internal.boot;

import org.jspecify.annotations.NullMarked;
