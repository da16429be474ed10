/** Settings and keys: their defaults, their limits, and how they are read from a framework's properties. */
@NullMarked
package dev.idgen.internal.config;

import org.jspecify.annotations.NullMarked;
