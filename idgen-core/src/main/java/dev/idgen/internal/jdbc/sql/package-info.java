/** The statements that the JDBC store runs on a connection, and what differs between databases. */
@NullMarked
package dev.idgen.internal.jdbc.sql;

import org.jspecify.annotations.NullMarked;
