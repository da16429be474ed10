/** Forms a set of stripes, and adds stores to it. */
@NullMarked
package dev.idgen.internal.stripe.scaleout;

import org.jspecify.annotations.NullMarked;
