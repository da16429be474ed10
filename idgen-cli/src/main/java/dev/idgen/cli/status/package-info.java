/** The command that shows the stores and their counters. */
@NullMarked
package dev.idgen.cli.status;

import org.jspecify.annotations.NullMarked;
