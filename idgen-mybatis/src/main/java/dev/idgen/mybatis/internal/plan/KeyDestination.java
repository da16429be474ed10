package dev.idgen.mybatis.internal.plan;

import dev.idgen.internal.schema.SqlName;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.table.IdColumn;
import dev.idgen.mybatis.internal.table.PhysicalTable;

/**
 * The column that a key property's ids go to. Unlike a {@link Target} it holds no SQL, which may be large.
 *
 * @param written the table's name in the statement
 */
public record KeyDestination(SqlName written, PhysicalTable table, IdColumn column, KeyProperty key) {}
