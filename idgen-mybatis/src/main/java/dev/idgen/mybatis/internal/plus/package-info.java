/** What MyBatis-Plus does to an insert after the plugin has seen it. */
@NullMarked
package dev.idgen.mybatis.internal.plus;

import org.jspecify.annotations.NullMarked;
