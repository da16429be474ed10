package dev.idgen.mybatis;

/**
 * The column that holds a table's ids.
 *
 * @param position its index among the table's columns, or -1 if that is not known
 * @param inferred whether the statement's key property and key column leave it unnamed
 * @param onlyUniqueKey whether rows can conflict only if they have the same id
 */
record IdColumn(String name, String quotedName, int position, boolean inferred, boolean onlyUniqueKey) {}
