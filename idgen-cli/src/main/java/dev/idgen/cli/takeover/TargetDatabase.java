package dev.idgen.cli.takeover;

import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what the operator has named in one kind of database. */
interface TargetDatabase {
    /**
     * A table or a sequence, spelt as in the catalog.
     *
     * @param schema null on MySQL and MariaDB, whose databases JDBC calls catalogs
     * @param inSql qualified, and quoted by us or by the database
     */
    record Name(String catalog, @Nullable String schema, String name, String inSql) {
        @Override
        public String toString() {
            return catalog + (schema == null ? "" : "." + schema) + "." + name;
        }
    }

    static TargetDatabase of(SqlRunner sql) throws SQLException {
        String product = sql.connection().getMetaData().getDatabaseProductName();
        return switch (product) {
            case "MySQL", "MariaDB" -> MySqlDatabase.of(sql);
            case "PostgreSQL" -> new PostgresDatabase(sql);
            default ->
                throw new CommandException("A takeover needs MySQL, MariaDB or PostgreSQL, but the database is "
                        + product + ". Move this table with a gap, as docs/reference/other-generators.md describes.");
        };
    }

    /** {@code typed} is a name as it would stand in SQL. */
    Optional<Name> findTable(String typed) throws SQLException;

    Optional<Generator> findSequence(TargetTable table, String typed) throws SQLException;

    /** What gives the id to an insert that has none. */
    Optional<Generator> findColumnGenerator(TargetTable table) throws SQLException;

    /** Where the table's last partition ends, if it is partitioned by ranges of its id. */
    Limit partitionLimit(TargetTable table) throws SQLException;

    /** Of the columns that have the generator as their default, are narrower than BIGINT, and that the user may read. */
    List<Limit> columnLimits(Generator generator) throws SQLException;

    /** Until the connection closes, keeps others from moving a generator in this table's database, if that needs a lock. */
    default void excludeOtherStarts(Name table) throws SQLException {}
}
