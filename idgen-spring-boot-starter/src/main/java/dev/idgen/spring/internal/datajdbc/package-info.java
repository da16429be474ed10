/** Gives ids to the rows that Spring Data JDBC inserts. */
@NullMarked
package dev.idgen.spring.internal.datajdbc;

import org.jspecify.annotations.NullMarked;
