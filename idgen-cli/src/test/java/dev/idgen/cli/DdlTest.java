package dev.idgen.cli;

import static dev.idgen.cli.Cli.idgen;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import org.junit.jupiter.api.Test;

class DdlTest {
    @Test
    void printsATableThatANodeCanUse() {
        try (TestDatabase database = Engine.H2.newDatabase()) {
            database.execute(idgen("ddl", "h2", "--table", "ids").succeeded());

            try (IdAllocator node = IdAllocator.create(JdbcSegmentStore.builder(database.unpooled())
                    .table("ids")
                    .createTable(false)
                    .build())) {
                assertThat(node.sequence("orders").next()).isEqualTo(1);
            }
        }
    }

    @Test
    void refusesAnUnknownDatabaseAndABadName() {
        assertThat(idgen("ddl", "db2").refused()).contains("POSTGRESQL", "db2");
        assertThat(idgen("ddl", "mysql", "--table", "a; drop table b").refused())
                .contains("unquoted name");
    }
}
