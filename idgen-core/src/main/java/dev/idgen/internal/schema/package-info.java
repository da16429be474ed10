/**
 * What idgen knows of an application's tables. {@link dev.idgen.internal.schema.Catalog} reads them from the database,
 * {@link dev.idgen.internal.schema.TableShape} says which column is a table's id, and {@link
 * dev.idgen.internal.schema.TableRules} whether idgen serves the table. MyBatis, Spring Data JDBC, the injected
 * allocator and the command all ask here.
 */
@NullMarked
package dev.idgen.internal.schema;

import org.jspecify.annotations.NullMarked;
