/** Translates between a running factory and core's table binding: ids on the way in, failed inserts on the way back. */
@NullMarked
package dev.idgen.hibernate.internal.ids;

import org.jspecify.annotations.NullMarked;
