/** Hibernate, MyBatis and plain JDBC on a table that ShardingSphere spreads over four shards. */
@NullMarked
package dev.idgen.examples.sharded;

import org.jspecify.annotations.NullMarked;
