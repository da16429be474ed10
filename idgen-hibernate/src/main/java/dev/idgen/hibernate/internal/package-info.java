/** Shared with the Spring Boot starter; not API. */
@NullMarked
package dev.idgen.hibernate.internal;

import org.jspecify.annotations.NullMarked;
