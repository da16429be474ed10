package dev.idgen.internal.source;

import dev.idgen.IdGenException;

/** A key could not say what it needs, so the store was not asked. The attempt is repeated like any other. */
public final class RequestFailedException extends IdGenException {
    public RequestFailedException(String message, Throwable cause) {
        super(message, cause);
    }
}
