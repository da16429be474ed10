/** Plans each insert once, and runs a session's calls by those plans. */
@NullMarked
package dev.idgen.mybatis.internal.plan;

import org.jspecify.annotations.NullMarked;
