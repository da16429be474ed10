/** Binds and checks the {@code idgen.*} properties, and reports a wrong set-up. */
@NullMarked
package dev.idgen.spring.internal.config;

import org.jspecify.annotations.NullMarked;
