/** The commands that create, raise or move counters. */
@NullMarked
package dev.idgen.cli.counters;

import org.jspecify.annotations.NullMarked;
