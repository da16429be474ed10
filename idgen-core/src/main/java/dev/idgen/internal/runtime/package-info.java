/** An allocator's threads and timers, and whether it is running. */
@NullMarked
package dev.idgen.internal.runtime;

import org.jspecify.annotations.NullMarked;
