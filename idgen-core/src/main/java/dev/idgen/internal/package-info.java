/** Rules that all of idgen's modules share. Not for applications: it changes without notice. */
@NullMarked
package dev.idgen.internal;

import org.jspecify.annotations.NullMarked;
