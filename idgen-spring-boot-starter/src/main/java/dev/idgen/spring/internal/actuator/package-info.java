/** What an operator sees: metrics, health and the endpoint. */
@NullMarked
package dev.idgen.spring.internal.actuator;

import org.jspecify.annotations.NullMarked;
