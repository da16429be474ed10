/** Shared with idgen's other modules; not for applications. */
@NullMarked
package dev.idgen.redis.internal;

import org.jspecify.annotations.NullMarked;
