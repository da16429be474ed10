package dev.idgen.mappers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertAll;

import com.github.pagehelper.Page;
import com.github.pagehelper.PageHelper;
import com.github.pagehelper.PageInterceptor;
import dev.idgen.IdAllocator;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.mybatis.SegmentIdInterceptor;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Moves mappers that were written for AUTO_INCREMENT to idgen, with and without a list of their tables. */
abstract class UneditedMappersContract {
    enum Move {
        TABLES_LISTED,
        LISTED_AND_AUTO_INCREMENT_DROPPED,
        /** Only {@code customer} then gets ids: the key of {@code purchase} has another name, and {@code visit} does not ask. */
        ONLY_AUTO_INCREMENT_DROPPED
    }

    enum Paging {
        NONE,
        REGISTERED_FIRST,
        REGISTERED_LAST
    }

    private long gap;

    abstract void addMappers(Configuration configuration);

    abstract List<Insert<?>> inserts();

    abstract void insertTag(SqlSession session, long customerId, String label);

    abstract List<?> selectCustomers(SqlSession session);

    @ParameterizedTest
    @CsvSource({
        "MYSQL, TABLES_LISTED",
        "MYSQL, LISTED_AND_AUTO_INCREMENT_DROPPED",
        "MYSQL, ONLY_AUTO_INCREMENT_DROPPED",
        "MARIADB, TABLES_LISTED",
        "MARIADB, LISTED_AND_AUTO_INCREMENT_DROPPED",
        "MARIADB, ONLY_AUTO_INCREMENT_DROPPED"
    })
    void everyRowGetsAnIdFromIdgenAndEveryObjectItsRows(Engine engine, Move move) throws IOException {
        try (TestDatabase database = engine.newDatabase()) {
            database.execute(schema(move));
            DataSource pool = database.pool(1);
            try (IdAllocator ids = IdAllocator.builder(JdbcSegmentStore.builder(pool)
                            .statementTimeout(Duration.ofMinutes(1))
                            .build())
                    .timeout(Duration.ofMinutes(1))
                    .build()) {
                for (Paging paging : Paging.values()) {
                    SqlSessionFactory factory = factory(pool, ids, move, paging);
                    for (ExecutorType executor : List.of(ExecutorType.SIMPLE, ExecutorType.BATCH)) {
                        assertAll(
                                executor + " executor, paging " + paging,
                                inserts().stream()
                                        .map(insert -> move == Move.ONLY_AUTO_INCREMENT_DROPPED
                                                        && !insert.table().equals("customer")
                                                ? () -> checkLeftToTheDatabase(insert, factory, executor)
                                                : () -> check(insert, factory, executor, ids)));
                    }
                    checkTheRest(factory, paging);
                }
            }
            assertThat(database.queryLongs("select customer_id from tag")).containsExactly(0L, 0L, 0L);
        }
    }

    private <T> void check(Insert<T> insert, SqlSessionFactory factory, ExecutorType executor, IdAllocator ids)
            throws SQLException {
        // AUTO_INCREMENT follows the ids that idgen inserts. Only idgen knows of this gap, which tells the two apart.
        gap += 100;
        ids.sequence(insert.table()).startAbove(gap);
        List<String> labels = List.of(gap + "a", gap + "b", gap + "c");
        List<T> objects = labels.stream().map(insert.create()).toList();
        try (SqlSession session = factory.openSession(executor)) {
            insert.call().accept(session, objects);
            session.commit();
            List<Long> rows = idsOfRows(session, insert.table(), labels);
            assertThat(rows).as(insert.name()).hasSize(3).allMatch(id -> id > gap);
            if (insert.id() != null) {
                assertThat(objects.stream().map(insert.id()).map(id -> id == null ? null : id.longValue()))
                        .as(insert.name())
                        .containsExactlyElementsOf(rows);
            }
        }
    }

    private static <T> void checkLeftToTheDatabase(Insert<T> insert, SqlSessionFactory factory, ExecutorType executor) {
        try (SqlSession session = factory.openSession(executor)) {
            assertThatThrownBy(() -> {
                        insert.call().accept(session, List.of(insert.create().apply("a")));
                        session.commit();
                    })
                    .as(insert.name())
                    .rootCause()
                    .isInstanceOf(SQLException.class)
                    .hasMessageMatching("(?s).*(cannot be null|doesn't have a default value).*");
        }
    }

    /** Natural keys and queries are none of idgen's business. */
    private void checkTheRest(SqlSessionFactory factory, Paging paging) {
        try (SqlSession session = factory.openSession(true)) {
            insertTag(session, 0, paging.name());
            if (paging != Paging.NONE) {
                int all = selectCustomers(session).size();
                Page<Object> page = PageHelper.startPage(2, 4).doSelectPage(() -> selectCustomers(session));
                assertThat(page.getResult()).hasSize(4);
                assertThat(page.getTotal()).isEqualTo(all);
            }
        }
    }

    private static List<Long> idsOfRows(SqlSession session, String table, List<String> labels) throws SQLException {
        try (PreparedStatement query = session.getConnection()
                .prepareStatement("select * from " + table + " where label in (?, ?, ?) order by label")) {
            for (int i = 0; i < labels.size(); i++) {
                query.setString(i + 1, labels.get(i));
            }
            List<Long> ids = new ArrayList<>();
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    ids.add(rows.getLong(1));
                }
            }
            return ids;
        }
    }

    private SqlSessionFactory factory(DataSource pool, IdAllocator ids, Move move, Paging paging) {
        SegmentIdInterceptor idgen = new SegmentIdInterceptor(ids);
        if (move != Move.ONLY_AUTO_INCREMENT_DROPPED) {
            Properties properties = new Properties();
            properties.setProperty("idgen.mybatis.tables", "customer, purchase, visit");
            idgen.setProperties(properties);
        }
        PageInterceptor pages = new PageInterceptor();
        pages.setProperties(new Properties());
        List<Interceptor> plugins = switch (paging) {
            case NONE -> List.of(idgen);
            case REGISTERED_FIRST -> List.of(pages, idgen);
            case REGISTERED_LAST -> List.of(idgen, pages);
        };
        Configuration configuration = new Configuration(new Environment("shop", new JdbcTransactionFactory(), pool));
        plugins.forEach(configuration::addInterceptor);
        addMappers(configuration);
        return new SqlSessionFactoryBuilder().build(configuration);
    }

    private static String[] schema(Move move) throws IOException {
        try (InputStream in = UneditedMappersContract.class.getResourceAsStream("/schema.sql")) {
            String tables = new String(in.readAllBytes(), UTF_8);
            return (move == Move.TABLES_LISTED ? tables : tables.replace(" auto_increment", "")).split(";\\R");
        }
    }
}
