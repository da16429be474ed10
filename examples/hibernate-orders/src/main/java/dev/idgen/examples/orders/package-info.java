/** Orders with ids from idgen, on plain Hibernate and embedded H2. */
@NullMarked
package dev.idgen.examples.orders;

import org.jspecify.annotations.NullMarked;
