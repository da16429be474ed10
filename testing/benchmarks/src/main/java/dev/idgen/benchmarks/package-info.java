/** idgen against its peers. Start at {@link dev.idgen.benchmarks.Benchmarks}. */
@NullMarked
package dev.idgen.benchmarks;

import org.jspecify.annotations.NullMarked;
