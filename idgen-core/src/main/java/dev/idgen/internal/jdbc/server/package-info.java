/** Finds out which server and database a connection has reached, and whether the store may use it. */
@NullMarked
package dev.idgen.internal.jdbc.server;

import org.jspecify.annotations.NullMarked;
