/** Builds the store and the allocator, and ties them to the context's start and shutdown. */
@NullMarked
package dev.idgen.spring.internal.store;

import org.jspecify.annotations.NullMarked;
