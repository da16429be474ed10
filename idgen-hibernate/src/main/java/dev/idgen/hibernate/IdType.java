package dev.idgen.hibernate;

import dev.idgen.hibernate.internal.HibernateSettings;
import java.math.BigInteger;

/** The Java types that an id may have. */
enum IdType {
    LONG,
    INTEGER,
    BIG_INTEGER,
    STRING;

    static IdType of(Declaration declaration) {
        Class<?> type = declaration.property().getType().getReturnedClass();
        if (type == Long.class) {
            return LONG;
        } else if (type == Integer.class) {
            return INTEGER;
        } else if (type == BigInteger.class) {
            return BIG_INTEGER;
        } else if (type == String.class) {
            return STRING;
        }
        throw Declaration.mistake(
                declaration.entity(),
                "'" + declaration.property().getName() + "' is a " + type.getName()
                        + ". Make it a Long, long, Integer, int, BigInteger or String"
                        + (declaration.replaces() == null
                                ? "."
                                : ", or add the entity to " + HibernateSettings.EXCLUDE_ENTITIES.name() + "."));
    }

    long largest() {
        return this == INTEGER ? Integer.MAX_VALUE : Long.MAX_VALUE;
    }

    Object box(long id) {
        return switch (this) {
            case LONG -> Long.valueOf(id);
            case INTEGER -> Integer.valueOf(Math.toIntExact(id));
            case BIG_INTEGER -> BigInteger.valueOf(id);
            case STRING -> Long.toString(id);
        };
    }
}
