/** Ids from memory: start at {@link dev.idgen.IdAllocator}. */
@NullMarked
package dev.idgen;

import org.jspecify.annotations.NullMarked;
