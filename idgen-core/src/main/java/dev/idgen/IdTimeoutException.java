package dev.idgen;

import org.jspecify.annotations.Nullable;

/** The store did not deliver in time. The cause, if any, is its last failure; a later call may succeed. */
public final class IdTimeoutException extends IdGenException {
    public IdTimeoutException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
