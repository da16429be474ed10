/** What is known of an insert before its parameter is looked at. All sessions share it. */
@NullMarked
package dev.idgen.mybatis.internal.plan;

import org.jspecify.annotations.NullMarked;
