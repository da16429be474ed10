/** What the command reads from and shows to the operator. */
@NullMarked
package dev.idgen.cli.terminal;

import org.jspecify.annotations.NullMarked;
