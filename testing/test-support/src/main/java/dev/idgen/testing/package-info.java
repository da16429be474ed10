/** Real databases for tests: {@link dev.idgen.testing.Engine} to use one, {@link dev.idgen.testing.LocalServer} to break one. */
@NullMarked
package dev.idgen.testing;

import org.jspecify.annotations.NullMarked;
