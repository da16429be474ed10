/** Auto-configuration for Spring Boot. Applications need only {@link dev.idgen.spring.IdgenDataSource} from here. */
@NullMarked
package dev.idgen.spring;

import org.jspecify.annotations.NullMarked;
