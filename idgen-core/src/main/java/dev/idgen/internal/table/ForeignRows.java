package dev.idgen.internal.table;

import dev.idgen.IdSequence;
import dev.idgen.internal.access.SequenceInternals;
import dev.idgen.internal.jdbc.sql.Savepoints;
import dev.idgen.internal.jdbc.sql.SqlFunction;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks a table whether a failed insert has met rows that idgen did not write. The error does not say which id failed,
 * and a taken id would prove little, since the failed batch itself may have written it. But a row whose id idgen has not
 * yet handed out can only come from elsewhere.
 */
final class ForeignRows {
    /** Every duplicate email address costs a reading of this many index entries at most. */
    static final int ROWS_TO_LOOK_AT = 100;

    private static final Logger LOG = LoggerFactory.getLogger(ForeignRows.class);

    private ForeignRows() {}

    /**
     * Whether there are such rows among the ids that this process holds. Rows above the counter count only if the id
     * before {@code nextId} is taken too. Otherwise the insert has probably failed for another reason.
     *
     * @param lowestRows reads the table's lowest ids from {@code nextId - 1} on
     */
    static boolean areAhead(
            IdSequence sequence, long nextId, SqlRunner sql, SqlFunction<SqlRunner, List<Long>> lowestRows) {
        SequenceInternals internals = SequenceInternals.of(sequence);
        try {
            List<Long> rows = Savepoints.around(sql, lowestRows);
            long counter = sequence.stats().highestReserved();
            if (rows.stream().anyMatch(id -> id <= counter && internals.isAhead(id))) {
                return true;
            }
            List<Long> aboveCounter = rows.stream().filter(id -> id > counter).toList();
            if (aboveCounter.isEmpty() || !rows.contains(nextId - 1)) {
                return false;
            }
            // Above a takeover's ceiling, the old generator's rows are expected.
            long ceiling = internals.ceiling();
            return aboveCounter.stream()
                    .filter(id -> id <= ceiling)
                    .reduce(Math::max)
                    .filter(internals::isAhead)
                    .isPresent();
        } catch (SQLException | RuntimeException e) {
            // Neither a sharding layer that refuses ranges nor a store that is down may stop inserts that would
            // succeed.
            LOG.debug("Cannot look for rows ahead of the key \"{}\".", sequence.key(), e);
            return false;
        }
    }
}
