package dev.idgen.cli.takeover;

import dev.idgen.cli.connect.DatabaseOptions;
import dev.idgen.cli.connect.Stores;
import dev.idgen.cli.stored.StoreSet;
import dev.idgen.cli.stored.TakeoverPlan;
import dev.idgen.cli.takeover.TakeoverRecords.Reading;
import dev.idgen.cli.takeover.TargetDatabase.Name;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The mixin that names the tables, their old generators and their counters. Every step takes the same. */
final class TakeoverOptions {
    @Parameters(paramLabel = "TABLE", arity = "1..*", description = "The tables, as they stand in SQL.")
    List<String> tableNames = List.of();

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
        void run(TargetDatabase database, List<Takeover> takeovers) throws SQLException, InterruptedException;
    }

    /** Finds all tables first, so that a misspelt name stops the step before it has changed anything. */
    void run(Step step) throws SQLException, InterruptedException {
        run(step, refusal -> {
            throw refusal;
        });
    }

    /** Runs the step without the tables that cannot be taken over, unless {@code onRefusal} throws. */
    void run(Step step, Consumer<CommandException> onRefusal) throws SQLException, InterruptedException {
        if (tableNames.size() > 1 && (key != null || column != null)) {
            throw new CommandException("--key and --column describe one table. Give that table a command of its own.");
        }
        try (Stores stores = where.openStores();
                Connection connection = where.connect()) {
            // A stripe without the ceiling would give ids in the old generator's range.
            StoreSet.read(stores).requireWhole();
            SqlRunner sql = SqlRunner.on(connection, Duration.ZERO);
            TargetDatabase database = TargetDatabase.of(sql);
            List<Takeover> takeovers = new ArrayList<>();
            for (String tableName : tableNames) {
                Takeover found;
                try {
                    found = find(tableName, sql, database, stores);
                } catch (CommandException e) {
                    onRefusal.accept(e);
                    continue;
                }
                String itsKey = found.records().key();
                if (takeovers.stream().anyMatch(other -> other.records().key().equals(itsKey))) {
                    throw new CommandException("Two of the tables would have the key \"" + itsKey
                            + "\". Name each once, or give one a command of its own with --key.");
                }
                takeovers.add(found);
            }
            step.run(database, takeovers);
        }
    }

    private Takeover find(String tableName, SqlRunner sql, TargetDatabase database, Stores stores) throws SQLException {
        Name name = database.findTable(tableName)
                .orElseThrow(() -> new CommandException("There is no table " + Keys.quote(tableName) + "."));
        TargetTable table = TargetTable.read(sql, name, column);
        TakeoverRecords records =
                new TakeoverRecords(stores.combined(), Keys.normalize(key != null ? key : name.name()));
        Generator generator = findGenerator(database, table, records);
        if (generator.idsPerDraw() < 0) {
            throw new CommandException("A takeover needs ids that rise, but " + generator + " counts down.");
        }
        return new Takeover(table, generator, records);
    }

    /** The one that is named, or else the column's own, or else the sequence of an earlier start. */
    private Generator findGenerator(TargetDatabase database, TargetTable table, TakeoverRecords records)
            throws SQLException {
        Generator own = database.findColumnGenerator(table).orElse(null);
        Optional<Generator> dropped = own == null ? findDropped(database, table, records.read()) : Optional.empty();
        if (dropped.isPresent()) {
            return dropped.get();
        }
        if (sequence == null) {
            return own != null ? own : requireSequence(database, table, sequenceOfLastStart(table, records));
        }
        Generator named = requireSequence(database, table, sequence);
        if (own != null && !own.sequence().equals(named.sequence())) {
            throw new CommandException(table + " takes its ids from " + own + ", which would count on into the hole."
                    + " Leave out --sequence, or name the id with --column if this is not it. If all writers do use "
                    + named
                    + ", first make the column stop generating keys.");
        }
        return named;
    }

    /** For a column that generates no keys. Only a finished takeover can do without its generator. */
    private Optional<Generator> findDropped(TargetDatabase database, TargetTable table, Reading stored)
            throws SQLException {
        TakeoverPlan last = stored.plan().orElse(null);
        if (!stored.isFinished() || last == null || !last.isFor(table.name().toString())) {
            return Optional.empty();
        }
        for (String name : List.of(last.sequence(), sequence == null ? "" : sequence)) {
            if (!name.isEmpty() && database.findSequence(table, name).isPresent()) {
                return Optional.empty();
            }
        }
        return Optional.of(new DroppedGenerator(table, last.sequence()));
    }

    private static String sequenceOfLastStart(TargetTable table, TakeoverRecords records) {
        return records.read()
                .plan()
                .filter(plan -> plan.isFor(table.name().toString()))
                .map(TakeoverPlan::sequence)
                .filter(name -> !name.isEmpty())
                .orElseThrow(() -> new CommandException(
                        table + " generates no keys. If its ids come from a sequence, name that with --sequence."));
    }

    private static Generator requireSequence(TargetDatabase database, TargetTable table, String name)
            throws SQLException {
        return database.findSequence(table, name)
                .orElseThrow(
                        () -> new CommandException(
                                "There is no sequence " + Keys.quote(name)
                                        + ". If it is a table that stands in for one, use a gap, as docs/reference/other-generators.md describes."));
    }
}
