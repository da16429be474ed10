/** Ties a key to the table that receives its ids, for every framework adapter. */
@NullMarked
package dev.idgen.internal.table;

import org.jspecify.annotations.NullMarked;
