/**
 * What idgen's own modules need from the public types beyond their API. Java has no visibility between "this package"
 * and "everyone", so these classes read a private field of the public object.
 */
@NullMarked
package dev.idgen.internal.access;

import org.jspecify.annotations.NullMarked;
