package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.BINDING_EACH;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.OMITTING_EACH;
import static dev.idgen.mybatis.Shop.SELECTIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Engine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.ibatis.executor.BatchResult;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Generated sessions on tables that are not served do the same with and without the plugin. */
@Tag("every-version")
class UnservedTablesTest {
    private static final int SESSIONS = 120;
    private static final List<String> TABLES =
            List.of("plain", "generated", "wallet", "pairs", "codes", "keyless", "missing");
    private static final String LAST_KEY =
            "<selectKey keyProperty='id' resultType='long' order='AFTER'>select last_insert_id()</selectKey>";
    private static final String NEXT_KEY =
            "<selectKey keyProperty='id' resultType='long' order='BEFORE'>select next value for numbers</selectKey>";
    /** What idgen may ask a connection in order to tell tenants apart. None of these sends a query on H2. */
    private static final Pattern WHERE_IS_IT = Pattern.compile(
            "(getCatalog|getSchema|isWrapperFor|unwrap|getMetaData|getURL|getDatabaseProductName)\\b.*");

    /** One call: a statement, and the ids of the objects that it gets. */
    private record Call(String attributes, String sql, List<Long> ids) {
        boolean asks() {
            return attributes.contains("keyProperty") || sql.contains(LAST_KEY);
        }
    }

    /** An application, which is the same but for the plugin. */
    private static final class Side implements AutoCloseable {
        final Shop shop = new Shop(Engine.H2);
        final JdbcLog jdbc = new JdbcLog();
        final Configuration configuration;

        Side(boolean withPlugin, String listed) {
            shop.database.execute("set mode MySQL", "create sequence numbers start with 500");
            shop.createTable("plain", "id bigint primary key");
            shop.createTable("generated", shop.autoIncrement());
            shop.createTable("wallet", "id bigint primary key references plain (id)");
            shop.createTable("pairs", "id bigint, line int default 0, primary key (id, line)");
            shop.createTable("codes", "id varchar(20) primary key");
            shop.createTable("keyless", "id bigint");
            shop.use(jdbc.watch(shop.database.pool(1)));
            shop.list(listed);
            configuration = withPlugin ? shop.configuration : new Configuration(shop.configuration.getEnvironment());
        }

        /** What the application sees: results, errors and its objects. */
        List<String> run(long seed, ExecutorType executor, List<Call> calls) {
            List<String> seen = new ArrayList<>();
            List<Order> all = new ArrayList<>();
            try (SqlSession session =
                    new SqlSessionFactoryBuilder().build(configuration).openSession(executor)) {
                for (Call call : calls) {
                    String name = "s" + seed + "c" + calls.indexOf(call);
                    if (!configuration.hasStatement(name + ".insert")) {
                        Shop.statement(configuration, name, call.attributes, call.sql);
                    }
                    List<Order> orders =
                            call.ids.stream().map(id -> new Order(id, "c" + id)).toList();
                    all.addAll(orders);
                    seen.add(outcome(() ->
                            session.insert(name + ".insert", call.sql.contains("<foreach") ? orders : orders.get(0))));
                }
                seen.add(outcome(() ->
                        session.flushStatements().stream().map(this::describe).toList()));
                session.commit();
            }
            all.forEach(order -> seen.add("id " + order.getId()));
            return seen;
        }

        private String describe(BatchResult batch) {
            boolean isOwn = batch.getMappedStatement()
                    .equals(configuration.getMappedStatement(
                            batch.getMappedStatement().getId()));
            return isOwn
                    + batch.getSql()
                    + batch.getParameterObjects().size()
                    + Arrays.toString(batch.getUpdateCounts());
        }

        private static String outcome(Supplier<Object> call) {
            try {
                return String.valueOf(call.get());
            } catch (RuntimeException e) {
                // H2 names the row by a number that it picks at random.
                return e.toString().replaceAll("key:\\d+", "");
            }
        }

        @Override
        public void close() {
            shop.close();
        }
    }

    @Test
    void withAListTheyMakeTheVerySameJdbcCalls() {
        compare("orders, order_*", call -> true, jdbcCall -> true);
    }

    @Test
    void withoutAListSoDoStatementsThatAskForNoKey() {
        compare("", call -> !call.asks(), jdbcCall -> true);
    }

    /** The first such insert reads its table's catalog, which the warm-up does here. */
    @Test
    void statementsThatAskForAKeyInVainOnlyMakeIdgenAskWhereTheConnectionIs() {
        compare(
                "",
                call -> !call.sql.matches("(?is).*(plain|missing).*"),
                jdbcCall -> !WHERE_IS_IT.matcher(jdbcCall).matches());
    }

    private void compare(String listed, Predicate<Call> wanted, Predicate<String> compared) {
        try (Side with = new Side(true, listed);
                Side without = new Side(false, listed)) {
            int writes = 0;
            for (long seed = 0; seed < SESSIONS; seed++) {
                Random random = new Random(seed);
                ExecutorType executor = pick(random, ExecutorType.values());
                List<Call> calls = Stream.generate(() -> call(random))
                        .filter(wanted)
                        .limit(1 + random.nextInt(3))
                        .flatMap(call -> Collections.nCopies(1 + random.nextInt(2), call).stream())
                        .toList();
                if (listed.isEmpty() && calls.stream().anyMatch(Call::asks)) {
                    // Another seed gives the statements other names, so only the tables are known afterwards.
                    for (Side side : List.of(with, without)) {
                        side.run(SESSIONS + seed, executor, calls);
                        side.jdbc.take();
                    }
                }

                assertThat(with.run(seed, executor, calls))
                        .as("seed %d: %s", seed, calls)
                        .isEqualTo(without.run(seed, executor, calls));
                List<String> expected =
                        without.jdbc.take().stream().filter(compared).toList();
                assertThat(with.jdbc.take().stream().filter(compared))
                        .as("seed %d: %s", seed, calls)
                        .isEqualTo(expected);
                writes += expected.stream().anyMatch(call -> call.startsWith("execute")) ? 1 : 0;
            }
            assertThat(writes).isGreaterThan(SESSIONS / 2);
            assertThat(with.shop.allocator.sequences()).isEmpty();
        }
    }

    private static Call call(Random random) {
        String table = pick(random, TABLES.toArray(String[]::new));
        String name = pick(
                random,
                table,
                table,
                "public." + table,
                '"' + table.toUpperCase(Locale.ROOT) + '"',
                "${'" + table + "'}");
        String insert = pick(
                random,
                OMITTING,
                BINDING,
                SELECTIVE,
                OMITTING_EACH,
                BINDING_EACH,
                "insert into orders (id) values (default)");
        String sql = switch (random.nextInt(12)) {
            case 0 -> insert.replace("insert", "insert ignore");
            case 1 -> insert + " on duplicate key update customer = 'insert'";
            case 2 -> insert.replace("insert", "replace");
            case 3 -> insert.replace("insert into", "/* first */ INSERT /*+ hint */ into");
            case 4 -> "update orders set customer = replace(#{customer}, 'a', 'b') <where>id = #{id}</where>";
            case 5 -> "delete from orders where id = last_insert_id()";
            case 6 -> "insert into orders (id, customer) select id + 1000, customer from ORDERS";
            case 7 -> "set @last = 1";
            case 8 -> insert.replace("#{customer}", "#{nothing}").replace("id != null", "nothing != null");
            default -> insert;
        };
        List<Long> ids = Stream.generate(() -> pick(random, null, null, 0L, 1 + random.nextLong(100_000)))
                .limit(1 + random.nextInt(3))
                .toList();
        return new Call(
                pick(random, "", ID, "keyProperty='id'"),
                pick(random, "", "", "", LAST_KEY, NEXT_KEY) + sql.replace("orders", name),
                ids);
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
