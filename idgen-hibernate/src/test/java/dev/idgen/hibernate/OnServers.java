package dev.idgen.hibernate;

import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a test once for each database server, given as an {@link Engine}. */
@FullTier
@ParameterizedTest
@MethodSource("dev.idgen.hibernate.FactoryFixture#servers")
@Retention(RetentionPolicy.RUNTIME)
@interface OnServers {}
