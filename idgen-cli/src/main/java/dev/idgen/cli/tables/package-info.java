/** Finds the application's tables, and the key and the id column of each, by the same rules as the nodes. */
@NullMarked
package dev.idgen.cli.tables;

import org.jspecify.annotations.NullMarked;
