/** Makes Hibernate's factories draw from the application's allocator. */
@NullMarked
package dev.idgen.spring.internal.jpa;

import org.jspecify.annotations.NullMarked;
