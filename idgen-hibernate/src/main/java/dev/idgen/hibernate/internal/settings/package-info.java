/** Where a factory's {@code idgen.*} settings come from. */
@NullMarked
package dev.idgen.hibernate.internal.settings;

import org.jspecify.annotations.NullMarked;
