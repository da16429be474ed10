/** What the starter needs from the plugin beyond its API. */
@NullMarked
package dev.idgen.mybatis.internal.access;

import org.jspecify.annotations.NullMarked;
