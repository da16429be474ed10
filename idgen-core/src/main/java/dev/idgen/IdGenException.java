package dev.idgen;

import org.jspecify.annotations.Nullable;

/** The base of idgen's failures. */
public class IdGenException extends RuntimeException {
    public IdGenException(String message) {
        super(message);
    }

    public IdGenException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
