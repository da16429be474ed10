/** What the framework adapters have in common. Not for applications: it changes without notice. */
@NullMarked
package dev.idgen.adapter;

import org.jspecify.annotations.NullMarked;
