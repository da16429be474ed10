package dev.idgen.internal.table;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Java type that can hold an id. */
public enum IdType {
    LONG(Long.MAX_VALUE),
    INTEGER(Integer.MAX_VALUE),
    SHORT(Short.MAX_VALUE),
    BYTE(Byte.MAX_VALUE),
    BIG_INTEGER(Long.MAX_VALUE),
    BIG_DECIMAL(Long.MAX_VALUE),
    STRING(Long.MAX_VALUE);

    private static final Map<Class<?>, IdType> BY_CLASS = Map.of(
            long.class, LONG,
            int.class, INTEGER,
            Integer.class, INTEGER,
            short.class, SHORT,
            Short.class, SHORT,
            byte.class, BYTE,
            Byte.class, BYTE,
            BigInteger.class, BIG_INTEGER,
            BigDecimal.class, BIG_DECIMAL,
            String.class, STRING);

    private final long maxValue;

    IdType(long maxValue) {
        this.maxValue = maxValue;
    }

    /** Null if the class cannot hold an id. {@code Object}, {@code Number} and {@code Serializable} get a long. */
    public static @Nullable IdType of(Class<?> type) {
        return type.isAssignableFrom(Long.class) ? LONG : BY_CLASS.get(type);
    }

    /** Whether an object still needs its id. No id is 0 or empty, so a field that starts out that way counts. */
    public static boolean isUnset(@Nullable Object id) {
        return id == null || (id instanceof Number number ? number.doubleValue() == 0 : id.equals(""));
    }

    /** Whether two ids are the same, whatever their types. */
    public static boolean same(@Nullable Object a, @Nullable Object b) {
        return a != null && b != null && (a.equals(b) || a.toString().equals(b.toString()));
    }

    public long maxValue() {
        return maxValue;
    }

    /** The id as this type. It must not be above {@link #maxValue()}. */
    public Object box(long id) {
        return switch (this) {
            case LONG -> Long.valueOf(id);
            case INTEGER -> Integer.valueOf((int) id);
            case SHORT -> Short.valueOf((short) id);
            case BYTE -> Byte.valueOf((byte) id);
            case BIG_INTEGER -> BigInteger.valueOf(id);
            case BIG_DECIMAL -> BigDecimal.valueOf(id);
            case STRING -> Long.toString(id);
        };
    }

    /** The number in an id of any type, or 0 if no counter could give that id, as with a UUID or "007". */
    public static long unbox(Object id) {
        if (id instanceof Long || id instanceof Integer) {
            return Math.max(0, ((Number) id).longValue());
        }
        String text = id instanceof BigDecimal decimal && decimal.precision() - decimal.scale() < 20
                ? decimal.stripTrailingZeros().toPlainString()
                : id.toString();
        try {
            long number = Long.parseLong(text);
            return number > 0 && Long.toString(number).equals(text) ? number : 0;
        } catch (NumberFormatException e) {
            return 0;
        }
    }
}
