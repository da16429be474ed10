package dev.idgen.internal.schema;

/** How an insert asks for ids. A table that is named needs no request. */
public enum IdRequest {
    NONE,
    /** It has a key property, or a select key for the last generated key, or saves a new aggregate. */
    GENERATED_KEY,
    /** Its entity has MyBatis-Plus's {@code ASSIGN_ID}, and the application has made idgen the generator of those. */
    ASSIGN_ID
}
