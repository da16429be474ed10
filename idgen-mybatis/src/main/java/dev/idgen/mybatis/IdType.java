package dev.idgen.mybatis;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A Java type that can hold an id. */
record IdType(long largest, LongFunction<Object> conversion) {
    static final IdType LONG = new IdType(Long.MAX_VALUE, id -> id);
    private static final IdType INT = new IdType(Integer.MAX_VALUE, id -> (int) id);
    private static final IdType SHORT = new IdType(Short.MAX_VALUE, id -> (short) id);
    private static final IdType BYTE = new IdType(Byte.MAX_VALUE, id -> (byte) id);
    private static final Map<Class<?>, IdType> BY_CLASS = Map.ofEntries(
            Map.entry(long.class, LONG),
            Map.entry(Long.class, LONG),
            Map.entry(int.class, INT),
            Map.entry(Integer.class, INT),
            Map.entry(short.class, SHORT),
            Map.entry(Short.class, SHORT),
            Map.entry(byte.class, BYTE),
            Map.entry(Byte.class, BYTE),
            Map.entry(BigInteger.class, new IdType(Long.MAX_VALUE, BigInteger::valueOf)),
            Map.entry(BigDecimal.class, new IdType(Long.MAX_VALUE, BigDecimal::valueOf)),
            Map.entry(String.class, new IdType(Long.MAX_VALUE, Long::toString)));

    /** Null if the class cannot hold one. {@code Object}, {@code Number} and {@code Serializable} get a long. */
    static @Nullable IdType of(Class<?> type) {
        return type.isAssignableFrom(Long.class) ? LONG : BY_CLASS.get(type);
    }

    /** Whether two ids are the same, whatever their types. */
    static boolean same(@Nullable Object a, @Nullable Object b) {
        return a != null && b != null && (a.equals(b) || a.toString().equals(b.toString()));
    }
}
