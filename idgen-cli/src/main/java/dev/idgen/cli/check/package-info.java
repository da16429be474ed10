/** The command that compares an application's tables with their counters. */
@NullMarked
package dev.idgen.cli.check;

import org.jspecify.annotations.NullMarked;
