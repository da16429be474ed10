package dev.idgen;

import java.time.Instant;

/** A failed call to a store, and when it failed. */
public record Failure(Instant at, Throwable cause) {}
