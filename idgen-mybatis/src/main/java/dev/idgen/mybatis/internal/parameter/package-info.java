/** Reads and writes the objects that a mapper is called with. */
@NullMarked
package dev.idgen.mybatis.internal.parameter;

import org.jspecify.annotations.NullMarked;
