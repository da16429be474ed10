/** A set of stripes as one source of segments: failover, and calls that go to every stripe. */
@NullMarked
package dev.idgen.internal.stripe;

import org.jspecify.annotations.NullMarked;
