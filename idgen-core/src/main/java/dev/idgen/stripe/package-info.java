/** Several independent stores as one, each owning one residue of the ids. */
@NullMarked
package dev.idgen.stripe;

import org.jspecify.annotations.NullMarked;
