/** Reads the database's catalogue, and decides which tables get their ids from idgen. */
@NullMarked
package dev.idgen.mybatis.internal.schema;

import org.jspecify.annotations.NullMarked;
