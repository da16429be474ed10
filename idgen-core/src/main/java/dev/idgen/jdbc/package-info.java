/** Counters in a table of any JDBC database. */
@NullMarked
package dev.idgen.jdbc;

import org.jspecify.annotations.NullMarked;
