package dev.idgen.spring.internal.table;

import java.util.stream.Stream;

/** The tables that Spring Data JDBC maps, for code that must load without it. */
@FunctionalInterface
public interface RepositoryTables {
    /** Without schema or quotes, in lower case. */
    Stream<String> names();
}
