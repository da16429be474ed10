package dev.idgen.cli.takeover;

import dev.idgen.cli.takeover.TargetDatabase.Name;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.table.KeyColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/**
 * A reading of the sequence that a takeover has moved, for {@code check}.
 *
 * @param position how far it has counted
 * @param highestId that a writer may hold from it
 */
public record OldSequence(long position, long highestId) {
    /** Empty if the database has no such sequence. */
    public static Optional<OldSequence> read(Connection connection, KeyColumn column, String sequence)
            throws SQLException {
        SqlRunner sql = SqlRunner.on(connection, Duration.ZERO);
        TargetDatabase database = TargetDatabase.of(sql);
        Name name = database.findTable(column.table()).orElseThrow();
        Generator generator = database.findSequence(TargetTable.read(sql, name, column.column()), sequence)
                .orElse(null);
        if (generator == null) {
            return Optional.empty();
        }
        long position = generator.position();
        return Optional.of(new OldSequence(position, generator.highestIdAt(position)));
    }
}
