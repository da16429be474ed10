/** The options that name stores and databases, and the connections to them. */
@NullMarked
package dev.idgen.cli.connect;

import org.jspecify.annotations.NullMarked;
