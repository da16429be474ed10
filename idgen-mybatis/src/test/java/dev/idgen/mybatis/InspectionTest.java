package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.BINDING_EACH;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.OMITTING_EACH;
import static dev.idgen.mybatis.Shop.SELECTIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;

import dev.idgen.mybatis.internal.access.PluginInternals;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.testing.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the inspection says of a statement is what a call then does. */
@Tag("every-version")
class InspectionTest {
    private static final String UPSERT = " on duplicate key update customer = values(customer)";
    private static final String COPY = "insert into orders (customer) select customer from orders";

    @AutoClose
    private final Shop shop = new Shop(Engine.H2);

    private Inspection inspect() throws SQLException {
        try (Connection connection = shop.database.connect()) {
            return shop.plugin.inspect(shop.configuration, connection);
        }
    }

    private static String selectKey(String order, String query) {
        return "<selectKey keyProperty='id' resultType='long' order='" + order + "'>" + query + "</selectKey>";
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "orders", "bills"})
    void itNamesExactlyTheStatementsThatACallRefuses(String listed) throws SQLException {
        shop.database.execute("set mode MySQL");
        shop.list(listed);
        Map<String, Boolean> takesList = new LinkedHashMap<>();
        for (String attributes : List.of("", ID, "statementType='STATEMENT'")) {
            for (String sql : List.of(
                    OMITTING,
                    BINDING,
                    SELECTIVE,
                    OMITTING_EACH,
                    COPY,
                    "insert into orders (customer) values <trim suffixOverrides=','><foreach collection='list' item='o'>(#{o.customer}),</foreach></trim>",
                    BINDING.replace("#{id}", "<if test='id != null'>#{id}</if><if test='id == null'>null</if>"),
                    "<choose><when test='id == 0'>" + OMITTING + "</when><otherwise>" + OMITTING + UPSERT
                            + "</otherwise></choose>",
                    OMITTING + UPSERT,
                    BINDING_EACH + UPSERT,
                    SELECTIVE
                            + "<trim prefix='on duplicate key update'><if test='customer != null'>customer = 'x'</if></trim>",
                    shop.ignoring(OMITTING),
                    shop.ignoring(OMITTING_EACH),
                    BINDING.replace("#{id}", "rand() * 1e9"),
                    OMITTING + "; update orders set customer = last_insert_id()",
                    selectKey("BEFORE", "select count(*) + 900 from orders") + BINDING,
                    selectKey("AFTER", "select last_insert_id()") + OMITTING,
                    selectKey("AFTER", "select 7") + OMITTING)) {
                // Only a call shows whether a marker binds null, which a STATEMENT could not take anyway.
                if (!attributes.contains("STATEMENT") || !sql.contains("id}")) {
                    takesList.put(shop.statement(attributes, sql), sql.contains("foreach"));
                }
            }
        }

        Map<String, String> announced = inspect().refusals();

        assertThat(shop.allocator.sequences()).isEmpty();
        Map<String, String> refused = new TreeMap<>();
        takesList.forEach((statement, list) -> {
            Throwable failure = catchThrowable(() -> shop.run(statement, list ? Order.of("a", "b") : new Order("a")));
            if (failure != null && failure.getCause() instanceof Refusal refusal) {
                refused.put(statement, refusal.reason());
            }
        });
        assertThat(announced).isEqualTo(refused);
        assertThat(refused.isEmpty()).isEqualTo(listed.equals("bills"));
        assertThat(PluginInternals.of(shop.plugin).refusals()).isEqualTo(refused.size());
    }

    @Test
    void itNamesTheTablesThatGetIdsAndRunsNoCodeOfTheApplication() throws SQLException {
        shop.createTable("bills", shop.autoIncrement());
        shop.createTable("notes", "id bigint primary key");
        shop.set("idgen.mybatis.table-keys", "orders=sales");
        shop.statement(ID, "<bind name='x' value='@dev.idgen.mybatis.InspectionTest@fail()'/>" + SELECTIVE);
        shop.statement(ID, OMITTING.replace("orders", "bills"));
        shop.statement(ID, OMITTING.replace("orders", "missing"));
        shop.statement("", OMITTING.replace("orders", "notes"));
        shop.statement(ID, OMITTING.replace("orders", "${table}"));

        assertThat(inspect().tables()).containsExactly(entry("orders", "the key \"sales\""));
    }

    public static void fail() {
        throw new AssertionError("An expression of the mapper was evaluated");
    }
}
