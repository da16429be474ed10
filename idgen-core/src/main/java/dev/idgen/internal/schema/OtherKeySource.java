package dev.idgen.internal.schema;

/**
 * What may give a table's rows their keys besides the key column's own definition, such as a trigger.
 *
 * @param mayFillIds whether it may give a key to a row that has none, so that the table needs no idgen
 * @param mayReplaceIds whether it may replace the id that a row is given
 * @param description for messages about the table, such as "it has the before-insert trigger t"
 */
public record OtherKeySource(boolean mayFillIds, boolean mayReplaceIds, String description) {
    public static final OtherKeySource NONE = new OtherKeySource(false, false, "");
}
