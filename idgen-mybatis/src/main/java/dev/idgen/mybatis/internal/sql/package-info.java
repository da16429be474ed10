/** Finds the INSERTs in a SQL text and adds keys to them. It needs neither MyBatis nor a database. */
@NullMarked
package dev.idgen.mybatis.internal.sql;

import org.jspecify.annotations.NullMarked;
