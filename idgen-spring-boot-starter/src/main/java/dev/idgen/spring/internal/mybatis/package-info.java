/** Makes MyBatis's factories draw from the application's allocator. */
@NullMarked
package dev.idgen.spring.internal.mybatis;

import org.jspecify.annotations.NullMarked;
