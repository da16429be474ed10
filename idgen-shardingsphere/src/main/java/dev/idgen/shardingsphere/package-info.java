/** The key generator {@code IDGEN}. Applications name it in ShardingSphere's configuration, not in code. */
@NullMarked
package dev.idgen.shardingsphere;

import org.jspecify.annotations.NullMarked;
