/** Keeps the counters in Redis. */
@NullMarked
package dev.idgen.redis;

import org.jspecify.annotations.NullMarked;
