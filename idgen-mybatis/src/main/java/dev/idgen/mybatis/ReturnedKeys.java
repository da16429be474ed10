package dev.idgen.mybatis;

import dev.idgen.mybatis.Insert.Conflict;
import dev.idgen.mybatis.Rendering.Target;
import dev.idgen.mybatis.SessionStatement.DatabaseKeys;
import java.util.Locale;
import org.apache.ibatis.executor.keygen.Jdbc3KeyGenerator;
import org.apache.ibatis.mapping.MappedStatement;

/**
 * Decides which of the keys that the driver returns reach the objects. An object mostly has its row's id already. But
 * an upsert may update a row with another id, which only the database knows, and which MyBatis hands out by position.
 */
record ReturnedKeys(MappedStatement statement, KeyProperty key, Rendering rendering, Dialect dialect) {
    DatabaseKeys choose(Ids objects) {
        if (!(statement.getKeyGenerator() instanceof Jdbc3KeyGenerator)) {
            return DatabaseKeys.NONE;
        }
        DatabaseKeys withoutId = statement.getKeyProperties().length > 1 ? DatabaseKeys.OTHERS : DatabaseKeys.NONE;
        Target target = rendering.requireTarget();
        if (!mayUpdateAnotherId(target) || !returnsKeys(target)) {
            return withoutId;
        }
        if (returnsTheId(target) && new RowCheck(statement, rendering, objects).inOrder()) {
            if (dialect == Dialect.POSTGRESQL
                    && target.slots().conflict() == Conflict.UPDATE
                    && target.slots().plain()) {
                return DatabaseKeys.ALL;
            }
            if (objects.size() == 1) {
                return DatabaseKeys.ALL_UNBATCHED;
            }
        }
        if (objects.needed() > 0) {
            return withoutId; // The application has accepted this with allow-upserts.
        }
        throw new Refusal(
                statement,
                "its upsert may update a row with another id, and the keys that the database returns cannot be matched"
                        + " with the objects",
                "Upsert one object a call and name its keyColumn, or turn useGeneratedKeys off to keep the objects' ids");
    }

    private static boolean mayUpdateAnotherId(Target target) {
        KeySlots slots = target.slots();
        return (slots.conflict() == Conflict.UPDATE || slots.conflict() == Conflict.UPDATE_SOME)
                && !slots.conflictsOnKey()
                && !target.table().column().onlyUniqueKey();
    }

    private boolean returnsKeys(Target target) {
        return dialect != Dialect.MYSQL
                || target.table().selfGenerating()
                || rendering.parsed().sql().toLowerCase(Locale.ROOT).contains("last_insert_id");
    }

    /** Without a key column, PostgreSQL returns the whole row. SQLite returns the id of some earlier insert. */
    private boolean returnsTheId(Target target) {
        return dialect == Dialect.POSTGRESQL
                ? key.column() != null || target.table().column().position() == key.index()
                : dialect.showsKeyGeneration();
    }
}
