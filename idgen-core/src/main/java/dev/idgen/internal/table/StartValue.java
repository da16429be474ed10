package dev.idgen.internal.table;

/**
 * What a mapping says about where its ids start.
 *
 * @param above ids are above this, as well as above the rows
 * @param coversRows whether the user vouches that no row is above it; a text column cannot tell, as "9" sorts after
 *     "10"
 */
public record StartValue(long above, boolean coversRows) {
    public static final StartValue NONE = new StartValue(0, false);
}
