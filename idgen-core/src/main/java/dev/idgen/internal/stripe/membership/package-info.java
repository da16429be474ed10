/** Decides from the stripes' records which of the listed stores belong to the set. */
@NullMarked
package dev.idgen.internal.stripe.membership;

import org.jspecify.annotations.NullMarked;
