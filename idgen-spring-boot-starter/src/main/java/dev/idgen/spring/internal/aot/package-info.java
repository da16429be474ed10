/** Hints for native images. */
@NullMarked
package dev.idgen.spring.internal.aot;

import org.jspecify.annotations.NullMarked;
