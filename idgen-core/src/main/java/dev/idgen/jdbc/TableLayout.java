package dev.idgen.jdbc;

/**
 * Whose counter table a {@link JdbcSegmentStore} uses. With another generator's, idgen reserves from the rows as they
 * are, side by side with that generator's nodes. It creates nothing there, and keys keep their letter case. Such a
 * table has no floor or witness and cannot be a stripe.
 */
public enum TableLayout {
    /** idgen's own {@code idgen_segment}. */
    IDGEN("idgen_segment"),
    /** The table {@code uid} of the Go library alberliu/uid. */
    UID("uid"),
    /** Meituan Leaf's {@code leaf_alloc}. */
    LEAF("leaf_alloc"),
    /** tinyid's {@code tiny_id_info}. */
    TINYID("tiny_id_info"),
    /** CosId's {@code cosid}, whose keys are {@code namespace.name}. */
    COSID("cosid");

    final String usualTable;

    TableLayout(String usualTable) {
        this.usualTable = usualTable;
    }
}
