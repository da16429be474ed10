/** Runs a session's calls by their plans. {@code InsertCall} has the steps of one insert, from top to bottom. */
@NullMarked
package dev.idgen.mybatis.internal.call;

import org.jspecify.annotations.NullMarked;
