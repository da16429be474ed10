package dev.idgen;

/** The call needs an id beyond the key's largest value. */
public final class IdExhaustedException extends IdGenException {
    public IdExhaustedException(String message) {
        super(message);
    }
}
