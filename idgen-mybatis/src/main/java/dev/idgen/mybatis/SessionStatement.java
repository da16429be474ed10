package dev.idgen.mybatis;

import dev.idgen.mybatis.Habits.Habit;
import java.util.EnumMap;
import java.util.Map;
import org.apache.ibatis.executor.keygen.KeyGenerator;
import org.apache.ibatis.executor.keygen.NoKeyGenerator;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/** What a session keeps while it repeats one statement, so that a batch parses and rewrites its SQL once. */
final class SessionStatement {
    /** Which key properties the database fills. */
    enum DatabaseKeys {
        ALL,
        OTHERS,
        NONE
    }

    private final MappedStatement mapped;
    private final @Nullable KeyProperty key;
    private final Habit habit;
    private final Dialect dialect;
    private final Map<DatabaseKeys, StatementCopy> copies = new EnumMap<>(DatabaseKeys.class);
    private @Nullable ParsedSql parsed;
    private @Nullable KeySlots slots;
    private @Nullable IdColumn slotsColumn;

    SessionStatement(MappedStatement mapped, Habit habit, Dialect dialect) {
        this.mapped = mapped;
        this.key = KeyProperty.idOf(mapped);
        this.habit = habit;
        this.dialect = dialect;
    }

    boolean serves(MappedStatement statement, Dialect spoken) {
        return mapped == statement && dialect == spoken;
    }

    MappedStatement mapped() {
        return mapped;
    }

    @Nullable
    KeyProperty key() {
        return key;
    }

    Habit habit() {
        return habit;
    }

    ParsedSql parse(String sql) {
        if (parsed == null || !parsed.sql().equals(sql)) {
            parsed = InsertParser.parse(sql, dialect);
            slots = null;
        }
        return parsed;
    }

    /** @param sql the latest result of {@link #parse} */
    KeySlots slots(ParsedSql sql, IdColumn column) {
        if (slots == null || !column.equals(slotsColumn)) {
            slots = new KeySlots(sql, sql.inserts().get(0).table(), column);
            slotsColumn = column;
        }
        return slots;
    }

    StatementCopy copy(DatabaseKeys keys) {
        return copies.computeIfAbsent(
                keys, same -> new StatementCopy(mapped, generator(keys, NoKeyGenerator.INSTANCE)));
    }

    /** A copy for one call, which ends with {@code check}. */
    StatementCopy checkedCopy(DatabaseKeys keys, KeyGenerator check) {
        return new StatementCopy(mapped, generator(keys, check));
    }

    private KeyGenerator generator(DatabaseKeys keys, KeyGenerator last) {
        if (keys == DatabaseKeys.ALL || key == null) {
            return mapped.getKeyGenerator();
        }
        return keys == DatabaseKeys.OTHERS ? new OtherKeys(key, last) : last;
    }
}
