@NullMarked
package dev.idgen.examples.stripes;

import org.jspecify.annotations.NullMarked;
