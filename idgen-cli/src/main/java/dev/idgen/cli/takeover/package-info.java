/**
 * Moves a table from its own generator to idgen while both write it.
 *
 * <p>The old generator is moved far ahead, and idgen counts in the hole that this leaves. The generator always moves
 * before the nodes are told of the hole, so the two never share a range, wherever a step is interrupted.
 */
@NullMarked
package dev.idgen.cli.takeover;

import org.jspecify.annotations.NullMarked;
