/** Orders with ids from idgen, on Quarkus with Panache and embedded H2. */
@NullMarked
package dev.idgen.examples.quarkus;

import org.jspecify.annotations.NullMarked;
