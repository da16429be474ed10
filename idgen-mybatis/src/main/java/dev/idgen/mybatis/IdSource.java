package dev.idgen.mybatis;

import java.sql.Connection;

/** Where one physical table's ids come from. It reads the table's rows on the caller's connection. */
sealed interface IdSource permits PlainIds, BusinessNumbers {
    /**
     * Where and when some ids were drawn.
     *
     * @param counter the key that the ids came from
     * @param adoptionsBefore how many tables had been adopted when the ids were drawn
     */
    record Draw(IdSource source, String counter, long adoptionsBefore) {}

    /** The key, or the format. Tables with the same one may share a draw. */
    String key();

    /** Gives the objects their ids, in one draw. */
    Draw fill(Ids ids, Connection connection);

    /** Whether ids that were drawn for a table with the same key are also above this one's rows. */
    boolean accepts(Draw draw);

    /** Leaves a gap of one id. */
    void skip(Connection connection);
}
