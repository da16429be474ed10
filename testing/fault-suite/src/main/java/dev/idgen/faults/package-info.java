/**
 * Separate JVMs draw ids from real servers while faults inject, and a checker judges what they recorded.
 *
 * <p>Every time in this package is a {@link System#nanoTime()}, which the JVMs of one machine share. {@link
 * dev.idgen.faults.NodeProcess} makes sure of that.
 */
@NullMarked
package dev.idgen.faults;

import org.jspecify.annotations.NullMarked;
