/** Notices that a store has lost changes or is on another server, and computes how far its counters must leap. */
@NullMarked
package dev.idgen.internal.rewind;

import org.jspecify.annotations.NullMarked;
