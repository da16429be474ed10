/** The plugin's settings, and the allocators that they call for. */
@NullMarked
package dev.idgen.mybatis.internal.config;

import org.jspecify.annotations.NullMarked;
