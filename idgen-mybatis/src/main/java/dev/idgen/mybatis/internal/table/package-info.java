/** Finds the table that a name reaches on a session's connection, and connects its id column to a counter. */
@NullMarked
package dev.idgen.mybatis.internal.table;

import org.jspecify.annotations.NullMarked;
