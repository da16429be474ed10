package dev.idgen.cli.takeover;

import dev.idgen.cli.connect.DatabaseOptions;
import dev.idgen.cli.connect.Stores;
import dev.idgen.cli.stored.StoreSet;
import dev.idgen.cli.takeover.Dialect.Name;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.config.Keys;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The mixin that names the table, its old generator and its counter. Every step takes the same. */
final class TakeoverOptions {
    @Parameters(paramLabel = "TABLE", description = "The table, as it stands in SQL.")
    String tableName;

    @Option(names = "--column", paramLabel = "NAME", description = "The id column. Default: the primary key.")
    @Nullable
    String column;

    @Option(
            names = "--sequence",
            paramLabel = "NAME",
            description = "The sequence that the old writers draw from, unless the column does that itself.")
    @Nullable
    String sequence;

    @Option(names = "--key", paramLabel = "KEY", description = "The table's counter. Default: its name.")
    @Nullable
    String key;

    @Mixin
    DatabaseOptions where;

    interface Step {
        void run(Table table, Generator generator, Records records) throws SQLException, InterruptedException;
    }

    void run(Step step) throws SQLException, InterruptedException {
        try (Stores stores = where.openStores();
                Connection connection = where.database().connect()) {
            Sql sql = new Sql(connection);
            Dialect dialect = Dialect.of(sql);
            Name name = dialect.findTable(tableName)
                    .orElseThrow(() -> new CommandException("There is no table " + Keys.quote(tableName) + "."));
            Table table = Table.read(sql, name, column);
            Generator generator = dialect.findGenerator(table, sequence).orElseThrow(() -> noGenerator(table));
            if (generator.idsPerDraw() < 0) {
                throw new CommandException("A takeover needs ids that rise, but " + generator + " counts down.");
            }
            // A stripe without the ceiling would give ids in the old generator's range.
            StoreSet.read(stores).requireWhole();
            Records records = new Records(stores.combined(), Keys.normalize(key != null ? key : name.name()));
            step.run(table, generator, records);
        }
    }

    private CommandException noGenerator(Table table) {
        return new CommandException(
                sequence != null
                        ? "There is no sequence " + Keys.quote(sequence) + ". If it is a table that stands in for one,"
                                + " use a gap, as the migration guide describes."
                        : table + " generates no keys. If its ids come from a sequence, name that with --sequence.");
    }
}
