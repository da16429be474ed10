package dev.idgen.mybatis.internal.parameter;

import dev.idgen.IdFormat;
import dev.idgen.internal.table.IdType;
import java.util.Map;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/** The id property of one object, which can be filled and then put back as it was. */
public final class ObjectId {
    private final MappedStatement statement;
    private final KeyProperty key;
    private final Object owner;
    private final IdAccessor accessor;
    private final @Nullable Object original;
    private final boolean missingFromMap;

    private @Nullable Object value;
    private @Nullable Object drawn;

    public ObjectId(MappedStatement statement, KeyProperty key, Object owner) {
        this.statement = statement;
        this.key = key;
        this.owner = owner;
        this.accessor = key.accessorFor(statement, owner);
        this.original = accessor.get(owner);
        this.missingFromMap = accessor.getter() == null && !((Map<?, ?>) owner).containsKey(key.name());
        this.value = original;
    }

    public Object owner() {
        return owner;
    }

    /** What the object came with or was given. */
    public @Nullable Object value() {
        return value;
    }

    /** The fresh id, a number or a business number; null if the object has its own. */
    public @Nullable Object drawn() {
        return drawn;
    }

    public boolean wasUnset() {
        return IdType.isUnset(original);
    }

    boolean holdsNumbers() {
        return accessor.writable() && accessor.type() != null;
    }

    /** Refuses the call if the property cannot hold a number, or a value of {@code format} if that is given. */
    IdType requireType(@Nullable IdFormat format) {
        if (!accessor.writable()) {
            throw immutable();
        }
        Class<?> javaType = accessor.javaType();
        IdType type = format == null ? accessor.type() : javaType.isAssignableFrom(String.class) ? IdType.STRING : null;
        if (type == null) {
            throw new Refusal(
                    statement,
                    key + " is a " + javaType.getName() + ", which cannot hold "
                            + (format == null ? "a number" : "the format " + format),
                    format == null
                            ? "Make it a Long, or set the id beforehand and bind it in the INSERT"
                            : "Make it a String, or remove the table's format");
        }
        return type;
    }

    /** The type in which to draw a number for this property. */
    public IdType numberType() {
        IdType type = requireType(null);
        return type.maxValue() == Long.MAX_VALUE ? IdType.LONG : type;
    }

    public void fill(Object id) {
        boolean fits = id instanceof String || (id instanceof Long && accessor.type() == IdType.LONG);
        Object converted = fits ? id : requireType(null).box(((Number) id).longValue());
        try {
            accessor.set(owner, converted);
        } catch (UnsupportedOperationException e) {
            throw immutable();
        }
        value = converted;
        drawn = id;
    }

    /** What the object holds now. */
    public @Nullable Object held() {
        return accessor.get(owner);
    }

    public void restore() {
        if (drawn != null && missingFromMap) {
            ((Map<?, ?>) owner).remove(key.name());
        } else if (drawn != null) {
            accessor.set(owner, original);
        }
        value = original;
        drawn = null;
    }

    private Refusal immutable() {
        return new Refusal(
                statement,
                "the id of an immutable " + owner.getClass().getName() + " cannot be set",
                "Create it with an id from IdSequence.next() and bind that in the INSERT, or make the id writable");
    }
}
