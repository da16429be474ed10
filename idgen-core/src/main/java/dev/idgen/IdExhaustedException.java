package dev.idgen;

/** The call needs an id beyond the key's largest value. */
public final class IdExhaustedException extends IdGenException {
    IdExhaustedException(String key, long maxValue, String need) {
        super("Key \"" + key + "\" ends at " + maxValue + ", so it cannot " + need
                + ". Widen its column and Java type, or raise idgen.max-value.");
    }

    public IdExhaustedException(String message) {
        super(message);
    }
}
