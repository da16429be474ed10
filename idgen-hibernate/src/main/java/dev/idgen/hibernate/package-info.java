/** Ids for Hibernate entities. Start at {@link dev.idgen.hibernate.SegmentId}. */
@NullMarked
package dev.idgen.hibernate;

import org.jspecify.annotations.NullMarked;
