package dev.idgen.hibernate;

import dev.idgen.testing.Engine;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test once for each database server. */
@ParameterizedTest
@EnumSource(
        value = Engine.class,
        names = {"POSTGRESQL", "MARIADB", "MYSQL"})
@Retention(RetentionPolicy.RUNTIME)
@interface OnServers {}
