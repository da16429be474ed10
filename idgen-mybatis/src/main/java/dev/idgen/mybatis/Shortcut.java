package dev.idgen.mybatis;

import dev.idgen.IdSequence;
import dev.idgen.mybatis.Insert.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.reflection.property.PropertyTokenizer;
import org.apache.ibatis.reflection.wrapper.ObjectWrapper;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a checked insert of one bean with static SQL, which is what fills a batch. Such SQL and its parameter
 * mappings never change, so the check of one call holds for every bean of the same class.
 */
final class Shortcut {
    private static final String FIRST_VARIABLE = AddedKeys.variable(0);

    private final MappedStatement statement;
    private final KeyProperty key;
    private final PropertyTokenizer property;
    private final Class<?> parameterClass;
    private final Class<?> ownerClass;
    private final @Nullable Object unset;
    private final IdType idType;
    private final IdSequence sequence;
    private final StatementCopy copy;
    private final String sql;
    private final List<ParameterMapping> mappings;
    private final boolean addsKey;

    /**
     * @param executed the SQL of a call that {@link #fits} and has succeeded
     * @param ids that call's object
     */
    Shortcut(
            MappedStatement statement,
            KeyProperty key,
            BoundSql executed,
            Ids ids,
            IdSequence sequence,
            StatementCopy copy) {
        this.statement = statement;
        this.key = key;
        this.property = new PropertyTokenizer(key.name());
        this.parameterClass = executed.getParameterObject().getClass();
        this.ownerClass = ids.owner(0).getClass();
        this.unset = ids.original(0);
        this.idType = ids.idType(0);
        this.sequence = sequence;
        this.copy = copy;
        this.sql = executed.getSql();
        this.mappings = new ArrayList<>(executed.getParameterMappings());
        this.addsKey = executed.hasAdditionalParameter(FIRST_VARIABLE);
    }

    /** Whether the row's key is added, or else bound by the very path of the key property. */
    static boolean fits(Rendering rendering, KeyProperty key, Ids ids) {
        KeySlots slots = rendering.requireTarget().slots();
        if (ids.size() != 1
                || !ids.wasUnset(0)
                || ids.owner(0) instanceof Map<?, ?>
                || rendering.parsed().inserts().size() != 1) {
            return false;
        }
        return slots.absent() == 1
                || (slots.get(0).kind() == Kind.PARAMETER
                        && rendering
                                .sql()
                                .getParameterMappings()
                                .get(slots.get(0).parameter())
                                .getProperty()
                                .equals(key.expression()));
    }

    /** Null, with nothing changed, if this call needs the whole check. */
    @Nullable
    Object execute(Invocation invocation) throws SQLException {
        Object parameter = invocation.getArgs()[1];
        Object owner = owner(parameter);
        if (owner == null) {
            return null;
        }
        ObjectWrapper properties =
                statement.getConfiguration().newMetaObject(owner).getObjectWrapper();
        if (!Objects.equals(properties.get(property), unset)) {
            return null;
        }
        long drawn = sequence.next();
        Object id = idType.conversion().apply(drawn);
        Object result = null;
        try {
            properties.set(property, id);
            if (id.equals(properties.get(property))) {
                result = copy.execute(invocation, same -> bind(parameter, drawn));
            }
            return result;
        } finally {
            if (result == null) {
                properties.set(property, unset);
            }
        }
    }

    private @Nullable Object owner(@Nullable Object parameter) {
        if (parameter == null || parameter.getClass() != parameterClass) {
            return null;
        }
        if (parameterClass == ownerClass && key.path().isEmpty()) {
            return parameter;
        }
        List<Object> owners = KeyOwners.find(statement, key, parameter);
        return owners.size() == 1 && owners.get(0).getClass() == ownerClass ? owners.get(0) : null;
    }

    private BoundSql bind(Object parameter, long id) {
        BoundSql bound = new BoundSql(statement.getConfiguration(), sql, mappings, parameter);
        if (addsKey) {
            bound.getAdditionalParameters().put(FIRST_VARIABLE, id);
        }
        return bound;
    }
}
