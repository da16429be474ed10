/** The operator's command. */
@NullMarked
package dev.idgen.cli;

import org.jspecify.annotations.NullMarked;
