/** Ids for code that writes its own SQL. */
@NullMarked
package dev.idgen.examples.jdbc;

import org.jspecify.annotations.NullMarked;
