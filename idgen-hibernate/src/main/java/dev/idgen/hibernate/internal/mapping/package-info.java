/** Reads and checks what an entity's mapping asks of idgen. */
@NullMarked
package dev.idgen.hibernate.internal.mapping;

import org.jspecify.annotations.NullMarked;
