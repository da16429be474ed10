package dev.idgen.benchmarks;

import dev.idgen.benchmarks.MyBatisInserts.Keys;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.apache.ibatis.builder.xml.XMLMapperBuilder;
import org.apache.ibatis.executor.keygen.Jdbc3KeyGenerator;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.mapping.SqlSource;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.jspecify.annotations.Nullable;

/** The objects and statements of the MyBatis benchmarks. */
final class MyBatisOrders {
    static final String COLUMNS = "(id bigint primary key, customer varchar(100), cents bigint)";

    static final String STATIC = "static";
    static final String LINE = "line";
    static final String MAP = "map";
    static final String SELECTIVE = "selective";
    static final String FOREACH = "foreach";

    private final Configuration configuration;
    private final Keys keys;
    private final List<String> columns;

    /** Public, with accessors, as applications' beans are. */
    public static final class Order {
        private @Nullable Long id;
        private final String customer;
        private final long cents;

        Order(@Nullable Long id, long row) {
            this.id = id;
            this.customer = "customer " + row;
            this.cents = row;
        }

        public @Nullable Long getId() {
            return id;
        }

        public void setId(Long id) {
            this.id = id;
        }

        public String getCustomer() {
            return customer;
        }

        public long getCents() {
            return cents;
        }

        Map<String, Object> toMap() {
            Map<String, Object> map = new HashMap<>(Map.of("customer", customer, "cents", cents));
            if (id != null) {
                map.put("id", id);
            }
            return map;
        }
    }

    private MyBatisOrders(Configuration configuration, Keys keys) {
        this.configuration = configuration;
        this.keys = keys;
        this.columns = keys.bindsId() ? List.of("id", "customer", "cents") : List.of("customer", "cents");
    }

    static Properties listing(String tables) {
        Properties properties = new Properties();
        properties.setProperty("idgen.mybatis.tables", tables);
        return properties;
    }

    /** A factory for a mapper's statements in XML, whose ids they are called by. */
    static SqlSessionFactory factory(DataSource database, String statements, List<Interceptor> plugins) {
        Configuration configuration =
                new Configuration(new Environment("benchmark", new JdbcTransactionFactory(), database));
        plugins.forEach(configuration::addInterceptor);
        String xml = "<!DOCTYPE mapper PUBLIC '-//mybatis.org//DTD Mapper 3.0//EN' 'mybatis-3-mapper.dtd'>"
                + "<mapper namespace='orders'>" + statements + "</mapper>";
        new XMLMapperBuilder(
                        new ByteArrayInputStream(xml.getBytes(StandardCharsets.UTF_8)),
                        configuration,
                        "orders",
                        configuration.getSqlFragments())
                .parse();
        return new SqlSessionFactoryBuilder().build(configuration);
    }

    /** Adds each of the statements, written the given way. */
    static void addTo(Configuration configuration, Keys keys) {
        new MyBatisOrders(configuration, keys).addAll();
    }

    private void addAll() {
        String names = list(column -> column);
        String oneRow = names + " values " + list(column -> "#{" + column + "}");
        add(STATIC, Order.class, "insert into orders " + oneRow);
        add(LINE, Order.class, "insert into order_lines " + oneRow);
        add(MAP, Map.class, "insert into orders " + oneRow);
        add(
                SELECTIVE,
                Order.class,
                "<script>insert into orders " + selective(column -> column) + " values "
                        + selective(column -> "#{" + column + "}") + "</script>");
        add(
                FOREACH,
                List.class,
                "<script>insert into orders " + names + " values <foreach collection='list' item='o' separator=','>"
                        + list(column -> "#{o." + column + "}") + "</foreach></script>");
    }

    private String list(UnaryOperator<String> item) {
        return columns.stream().map(item).collect(Collectors.joining(", ", "(", ")"));
    }

    private String selective(UnaryOperator<String> item) {
        return columns.stream()
                .map(column -> "<if test='" + column + " != null'>" + item.apply(column) + ",</if>")
                .collect(Collectors.joining("", "<trim prefix='(' suffix=')' suffixOverrides=','>", "</trim>"));
    }

    private void add(String id, Class<?> parameter, String sql) {
        SqlSource source =
                configuration.getDefaultScriptingLanguageInstance().createSqlSource(configuration, sql, parameter);
        MappedStatement.Builder statement =
                new MappedStatement.Builder(configuration, id, source, SqlCommandType.INSERT);
        if (keys.fillsObjects()) {
            statement.keyGenerator(Jdbc3KeyGenerator.INSTANCE).keyProperty("id");
        }
        configuration.addMappedStatement(statement.build());
    }
}
