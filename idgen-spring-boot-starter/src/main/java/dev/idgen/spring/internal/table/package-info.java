/** Which of the application's tables get their ids from idgen, and from which keys, whoever writes them. */
@NullMarked
package dev.idgen.spring.internal.table;

import org.jspecify.annotations.NullMarked;
