/** Gives the ids of unedited entities to idgen, for the setting {@code idgen.hibernate.replace}. */
@NullMarked
package dev.idgen.hibernate.internal.replace;

import org.jspecify.annotations.NullMarked;
