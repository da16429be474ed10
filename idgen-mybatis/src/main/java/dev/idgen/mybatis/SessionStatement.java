package dev.idgen.mybatis;

import dev.idgen.mybatis.Habits.Habit;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.ibatis.executor.keygen.KeyGenerator;
import org.apache.ibatis.executor.keygen.NoKeyGenerator;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/** What a session keeps while it repeats one statement, so that a batch parses and rewrites its SQL once. */
final class SessionStatement {
    /** Which key properties the database fills. */
    enum DatabaseKeys {
        ALL,
        /** All, in a JDBC batch of its own: a call that returns no key would shift those of later calls. */
        ALL_UNBATCHED,
        OTHERS,
        NONE
    }

    private final MappedStatement mapped;
    private final Habit habit;
    private final Dialect dialect;
    private final Map<DatabaseKeys, StatementCopy> copies = new EnumMap<>(DatabaseKeys.class);
    private @Nullable KeyProperty key;
    private boolean keyInDoubt;
    private @Nullable ParsedSql parsed;
    private @Nullable KeySlots slots;
    private @Nullable IdColumn slotsColumn;

    SessionStatement(MappedStatement mapped, Habit habit, Dialect dialect) {
        this.mapped = mapped;
        this.key = KeyProperty.idOf(mapped);
        this.keyInDoubt = key != null && mapped.getKeyProperties().length > 1;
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

    /** Whether there are several key properties, and no table has shown yet which is the id. */
    boolean keyInDoubt() {
        return keyInDoubt;
    }

    /** Settles on the key property that stands for the table's key, if another than the presumed one does. */
    void chooseKey(SqlName physical, SessionTables tables) {
        keyInDoubt = false;
        key = Stream.concat(Stream.ofNullable(key), KeyProperty.allOf(mapped).stream())
                .filter(candidate -> {
                    Table table = tables.find(physical, candidate.name(), candidate.column());
                    return table != null && !table.column().inferred();
                })
                .findFirst()
                .orElse(key);
        copies.clear();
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
    KeySlots slots(ParsedSql sql, SqlName written, IdColumn column) {
        if (slots == null || !column.equals(slotsColumn)) {
            slots = new KeySlots(sql, written, column);
            slotsColumn = column;
        }
        return slots;
    }

    StatementCopy copy(DatabaseKeys keys) {
        if (keys == DatabaseKeys.ALL_UNBATCHED) {
            return new StatementCopy(mapped, mapped.getKeyGenerator());
        }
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
