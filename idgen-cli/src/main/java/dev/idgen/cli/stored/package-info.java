/** Reads what the stores hold, in bounded memory and without changing it. */
@NullMarked
package dev.idgen.cli.stored;

import org.jspecify.annotations.NullMarked;
