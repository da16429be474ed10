/**
 * Ties a key to the tables that receive its ids: where the ids start, where they end, and what happens when one is
 * already taken. Hibernate, MyBatis, Spring Data JDBC and plain JDBC all get an {@link
 * dev.idgen.internal.table.IdSource} from {@link dev.idgen.internal.table.TableBindings}.
 */
@NullMarked
package dev.idgen.internal.table;

import org.jspecify.annotations.NullMarked;
