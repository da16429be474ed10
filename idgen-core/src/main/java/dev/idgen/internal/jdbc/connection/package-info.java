/** Gets the JDBC store its connections: its own where it can open them, and otherwise the application's. */
@NullMarked
package dev.idgen.internal.jdbc.connection;

import org.jspecify.annotations.NullMarked;
