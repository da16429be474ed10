package dev.idgen.hibernate;

import dev.idgen.hibernate.internal.ids.AnnotationGenerator;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;

/**
 * Gives an entity its id from idgen when it is persisted, so that Hibernate can batch the inserts.
 *
 * <pre>{@code
 * @Id @SegmentId Long id;
 * }</pre>
 *
 * <p>The id, or the part of a composite id, may be a {@code long}, {@code int}, {@code short} or {@code byte} or their
 * wrapper, a {@code BigInteger}, a {@code BigDecimal} or a {@code String}.
 */
@Documented
@IdGeneratorType(AnnotationGenerator.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface SegmentId {
    /** The counter's name. By default it is the table's name, unquoted, without schema, in lower case. */
    String key() default "";

    /**
     * Ids are above this value, as well as above the table's existing rows; -1 means not set. A text column that has
     * rows and no counter yet needs it, since text has no usable {@code max}.
     */
    long startAbove() default -1;

    /**
     * Whether an id that the application has set is kept. Hibernate can then no longer tell a new entity from a deleted
     * one by its id, so {@code merge} inserts a deleted row again.
     */
    boolean allowAssigned() default false;

    /**
     * Makes a {@code String} id a business number, such as {@code INV-{yyyyMMdd}-{000000}}. It takes the place of
     * {@link #key} and {@link #startAbove}.
     *
     * @see dev.idgen.IdFormat
     */
    String format() default "";

    /** The time zone of the format's date, such as {@code Europe/Berlin}. A format with a date needs it. */
    String zone() default "";

    /** How many of a format's numbers a node reserves at least; 0 means the format's default, which is 10. */
    long step() default 0;
}
