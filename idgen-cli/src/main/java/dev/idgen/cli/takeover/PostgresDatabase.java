package dev.idgen.cli.takeover;

import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.table.KeyColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** PostgreSQL, where identity and serial columns draw from a sequence too. */
record PostgresDatabase(SqlRunner sql) implements TargetDatabase {
    private static final String TABLE = """
            select current_database(), nspname, relname, format('%I.%I', nspname, relname)
            from pg_class c join pg_namespace n on n.oid = relnamespace
            where c.oid = to_regclass(?) and relkind in ('r', 'p')""";

    private static final String SEQUENCE = """
            select format('%I.%I', nspname, relname), quote_literal(format('%I.%I', nspname, relname)),
                seqincrement, seqcache, seqmax
            from pg_sequence join pg_class c on c.oid = seqrelid join pg_namespace n on n.oid = relnamespace
            where seqrelid = to_regclass(?)""";

    /** A serial column keeps the sequence that it owns, even if its default is changed or dropped. */
    private static final String SEQUENCE_OF_COLUMN = """
            select coalesce(
                (select min(seqrelid::regclass::text)
                    from pg_attrdef a
                    join pg_depend on classid = 'pg_attrdef'::regclass and objid = a.oid
                    join pg_sequence on seqrelid = refobjid
                    where adrelid = attrelid and adnum = attnum),
                case when attidentity <> '' then pg_get_serial_sequence(attrelid::regclass::text, attname) end)
            from pg_attribute where attrelid = to_regclass(?) and attname = ?""";

    private static final String IS_ALWAYS =
            "select count(*) from pg_attribute where attrelid = to_regclass(?) and attname = ? and attidentity = 'a'";

    private static final String UPPER_BOUNDS = """
            select coalesce(substring(pg_get_expr(relpartbound, c.oid) from ' TO [(]''?([^'')]*)'), '')
            from pg_inherits join pg_class c on c.oid = inhrelid
            where inhparent = to_regclass(?) and pg_get_partkeydef(inhparent) = format('RANGE (%I)', ?::text)""";

    private static final String NARROW_COLUMNS_OF_SEQUENCE = """
            select current_database(), nspname, relname, format('%I.%I', nspname, relname), quote_ident(attname)
            from pg_attrdef d
            join pg_depend on classid = 'pg_attrdef'::regclass and objid = d.oid
            join pg_attribute on attrelid = adrelid and attnum = adnum
            join pg_class c on c.oid = adrelid
            join pg_namespace n on n.oid = relnamespace
            where refobjid = to_regclass(?) and pg_get_expr(adbin, adrelid) like 'nextval(%'
                and atttypid <> 'bigint'::regtype and relkind in ('r', 'p') and not relispartition
                and has_schema_privilege(n.oid, 'USAGE') and has_column_privilege(c.oid, attnum, 'SELECT')""";

    @Override
    public Optional<Name> findTable(String typed) throws SQLException {
        return sql.rows(TABLE, PostgresDatabase::nameIn, typed).stream().findFirst();
    }

    private static Name nameIn(ResultSet row) throws SQLException {
        return new Name(row.getString(1), row.getString(2), row.getString(3), row.getString(4));
    }

    @Override
    public Optional<Generator> findColumnGenerator(TargetTable table) throws SQLException {
        Optional<String> name = sql.rows(
                        SEQUENCE_OF_COLUMN,
                        row -> Optional.ofNullable(row.getString(1)),
                        table.name().inSql(),
                        table.column().name())
                .get(0);
        return name.isEmpty() ? Optional.empty() : findSequence(table, name.get());
    }

    @Override
    public Optional<Generator> findSequence(TargetTable table, String typed) throws SQLException {
        return sql.<Generator>rows(SEQUENCE, row -> PostgresSequence.of(table, row), typed).stream()
                .findFirst();
    }

    @Override
    public Limit partitionLimit(TargetTable table) throws SQLException {
        Name name = table.name();
        return Limit.ofPartitions(
                name,
                sql.rows(
                        UPPER_BOUNDS,
                        row -> row.getString(1),
                        name.inSql(),
                        table.column().name()));
    }

    @Override
    public List<Limit> columnLimits(Generator generator) throws SQLException {
        return sql.rows(
                NARROW_COLUMNS_OF_SEQUENCE,
                row -> Limit.ofColumn(sql, nameIn(row), row.getString(5)),
                generator.sequence());
    }

    private record PostgresSequence(
            TargetTable table, String name, String literal, long increment, long idsPerDraw, long maxValue)
            implements Generator {
        /** The number of an advisory lock: the letters "idgen". */
        private static final long LOCK = 0x69_64_67_65_6eL;

        static PostgresSequence of(TargetTable table, ResultSet row) throws SQLException {
            long increment = row.getLong(3);
            return new PostgresSequence(
                    table, row.getString(1), row.getString(2), increment, increment * row.getLong(4), row.getLong(5));
        }

        @Override
        public String sequence() {
            return name;
        }

        @Override
        public long position() throws SQLException {
            String query = "select case when is_called then last_value else last_value - (" + increment + ") end from ";
            return table.sql().rows(query + name, row -> row.getLong(1)).get(0);
        }

        /**
         * Hibernate's pooled optimizer uses the increment's worth of ids below a value, so those start above too. The
         * lock keeps another start from setting a higher value between the condition and SETVAL. It ends with the
         * transaction, since a session's lock would stay behind in a pooler's connection.
         */
        @Override
        public List<String> movePast(long target, long lastSafePosition, boolean queue) {
            return List.of(
                    "begin",
                    "set local lock_timeout = '1s'",
                    "select pg_advisory_xact_lock(" + LOCK + ")",
                    "select setval(" + literal + ", " + target + ") from " + name + " where last_value <= "
                            + lastSafePosition,
                    "commit");
        }

        @Override
        public List<String> allowExplicitIds(boolean queue) throws SQLException {
            return setByDefault(queue, "commit");
        }

        @Override
        public List<String> rehearsal(boolean queue) throws SQLException {
            return setByDefault(queue, "rollback");
        }

        private List<String> setByDefault(boolean queue, String end) throws SQLException {
            if (KeyColumn.highest(
                            table.sql(),
                            IS_ALWAYS,
                            table.name().inSql(),
                            table.column().name())
                    == 0) {
                return List.of();
            }
            // Autovacuum gives way only to a statement that has waited for a whole second.
            return List.of(
                    "begin",
                    "set local lock_timeout = '" + (queue ? 1200 : 100) + "ms'",
                    "alter table " + table.name().inSql() + " alter column "
                            + table.column().quotedName() + " set generated by default",
                    end);
        }

        @Override
        public void requireMovable(boolean queue) throws SQLException {
            if (KeyColumn.highest(table.sql(), "select has_sequence_privilege(?, 'UPDATE')::int", name) == 0) {
                throw new CommandException("The user may not move " + this + ". Nothing was changed. Have a DBA run"
                        + " \"grant update on sequence " + name + " to <your user>\", or see --sql.");
            }
        }

        @Override
        public String toString() {
            return "the sequence " + name;
        }
    }
}
