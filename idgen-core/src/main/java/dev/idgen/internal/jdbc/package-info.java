/** One call of the JDBC store: it gets a connection, checks where that leads, runs the SQL and explains a failure. */
@NullMarked
package dev.idgen.internal.jdbc;

import org.jspecify.annotations.NullMarked;
