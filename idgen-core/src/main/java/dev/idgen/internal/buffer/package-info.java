/** One key's ids in memory: handing them out, waiting for more, and deciding when to refill and by how much. */
@NullMarked
package dev.idgen.internal.buffer;

import org.jspecify.annotations.NullMarked;
