package dev.idgen.cli.takeover;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.jdbc.sql.MySqlRights;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.table.KeyColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * A table's AUTO_INCREMENT, on MySQL or MariaDB.
 *
 * <p>The ALTER that raises it needs the table to itself for a moment. While it waits in the queue for that lock, all
 * later statements wait behind it. Worse, a transaction that has read the table and then writes it is rolled back as a
 * deadlock. So it stays out of the queue where it can: MariaDB lets it give up at once, and on MySQL we look for readers
 * first. A reader can still slip in after that look, so on MySQL an INSERT does the job where it can. That takes no such
 * lock, and InnoDB keeps the raised counter when it is rolled back.
 */
record AutoIncrement(TargetTable table, boolean mariaDb) implements Generator {
    /** Some users may not read the table, and some servers are built without it. */
    private static final List<Integer> LOCKS_ARE_HIDDEN = List.of(1142, 1146);

    private static final String READERS = "select count(*) from performance_schema.metadata_locks"
            + " where object_schema = ? and object_name = ? and lock_type = 'SHARED_READ'";
    private static final String INSERT_TRIGGERS = "select count(*) from information_schema.triggers"
            + " where event_object_schema = ? and event_object_table = ? and event_manipulation = 'INSERT'";

    private SqlRunner sql() {
        return table.sql();
    }

    private long askAboutTable(String query) throws SQLException {
        return KeyColumn.highest(
                sql(), query, table.name().catalog(), table.name().name());
    }

    @Override
    public long position() throws SQLException {
        return Math.max(0, askAboutTable("select auto_increment" + MySqlDatabase.IN_CATALOG) - 1);
    }

    @Override
    public long idsPerDraw() {
        return 1;
    }

    @Override
    public long maxValue() {
        return Long.MAX_VALUE;
    }

    @Override
    public String sequence() {
        return "";
    }

    /** The ALTER would lower a counter that is higher, and has no condition of its own. So a query chooses it. */
    @Override
    public List<String> movePast(long target, long lastSafePosition, boolean queue) {
        // With lock=none MySQL would let go of the lock, and queue for it a second time.
        String alter = "alter table " + table.name().inSql() + " auto_increment = " + (target + 1)
                + ", algorithm = inplace, lock = " + (mariaDb ? "none" : "exclusive");
        List<String> statements = new ArrayList<>(List.of(limitLockWait(queue)));
        if (!mariaDb) {
            statements.add(MySqlDatabase.NO_CACHED_STATISTICS);
        }
        statements.add("set @idgen_move = (select if(auto_increment > " + target + ", 'do 0', " + literal(alter)
                + ") from information_schema.tables where table_schema = "
                + literal(table.name().catalog()) + " and table_name = "
                + literal(table.name().name()) + ")");
        statements.addAll(List.of("prepare idgen_move from @idgen_move", "execute idgen_move"));
        return statements;
    }

    private String limitLockWait(boolean queue) {
        return "set session lock_wait_timeout = " + (mariaDb && !queue ? 0 : 1);
    }

    /** What a backslash means in a literal depends on the session's mode. */
    private static String literal(String text) {
        return text.contains("\\")
                ? "_utf8mb4 x'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'"
                : "'" + text.replace("'", "''") + "'";
    }

    /**
     * InnoDB ignores ENABLE KEYS, once it has the table's lock. On MySQL each wait for that lock is a risk, so there an
     * empty ALTER tries only the user's right.
     */
    @Override
    public List<String> rehearsal(boolean queue) {
        return List.of(limitLockWait(queue), "alter table " + table.name().inSql() + (mariaDb ? " enable keys" : ""));
    }

    /** A trigger may do something that no rollback undoes, and only a user with the TRIGGER right can see one. */
    @Override
    public boolean canMoveByInsert() throws SQLException {
        return !mariaDb
                && MySqlRights.has(
                        sql(), "TRIGGER", table.name().catalog(), table.name().name())
                && askAboutTable(INSERT_TRIGGERS) == 0;
    }

    /** IGNORE fills the mandatory columns with zeros and empty text. */
    @Override
    public void moveByInsert(long id) throws SQLException {
        sql().execute(List.of("set session lock_wait_timeout = 1, innodb_lock_wait_timeout = 1", "start transaction"));
        try {
            sql().execute(List.of("insert /*+ SET_VAR(foreign_key_checks = OFF) */ ignore into "
                    + table.name().inSql() + " (" + table.column().quotedName() + ") values (" + id + ")"));
        } catch (SQLException e) {
            // The table takes no such row, or not now. The position then shows that the ALTER is needed.
        } finally {
            sql().execute(List.of("rollback"));
        }
    }

    /** The query of the lock table is itself a reader of that table. If even it does not show, no reader would. */
    @Override
    public void requireMovable(boolean queue) throws SQLException {
        if (mariaDb || queue) {
            return;
        }
        try {
            if (KeyColumn.highest(sql(), READERS, "performance_schema", "metadata_locks") == 0) {
                throw cannotSeeReaders("Switch on performance_schema and its instrument wait/lock/metadata/sql/mdl");
            }
        } catch (SQLException e) {
            if (!LOCKS_ARE_HIDDEN.contains(e.getErrorCode())) {
                throw e;
            }
            throw cannotSeeReaders(
                    "Have a DBA run \"grant select on performance_schema.metadata_locks to <your user>\"");
        }
    }

    private CommandException cannotSeeReaders(String remedy) {
        return new CommandException("The start cannot see who is reading " + table.name() + ", so its ALTER could make"
                + " MySQL roll back a transaction. Nothing was changed. " + remedy + ", or accept that risk at a quiet"
                + " time with --queue.");
    }

    @Override
    public boolean canCauseDeadlock() {
        return !mariaDb;
    }

    @Override
    public boolean mustWait() throws SQLException {
        return !mariaDb && askAboutTable(READERS) > 0;
    }

    @Override
    public String toString() {
        return "AUTO_INCREMENT";
    }
}
