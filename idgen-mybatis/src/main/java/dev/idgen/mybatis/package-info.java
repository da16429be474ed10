/** Ids for MyBatis inserts. Start with {@link dev.idgen.mybatis.SegmentIdInterceptor}. */
@NullMarked
package dev.idgen.mybatis;

import org.jspecify.annotations.NullMarked;
