package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.BINDING_EACH;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.OMITTING_EACH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mybatis.dynamic.sql.render.RenderingStrategies.MYBATIS3;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.InsertProvider;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.annotations.Param;
import org.junit.jupiter.api.Test;
import org.mybatis.dynamic.sql.SqlBuilder;
import org.mybatis.dynamic.sql.SqlColumn;
import org.mybatis.dynamic.sql.SqlTable;
import org.mybatis.dynamic.sql.insert.render.InsertStatementProvider;
import org.mybatis.dynamic.sql.insert.render.MultiRowInsertStatementProvider;
import org.mybatis.dynamic.sql.util.SqlProviderAdapter;

class ParameterShapesTest extends OnEveryDatabase {
    private static final String ROWS = "<script>insert into orders (customer) values <foreach item='o' separator=',' ";
    private static final String END = ">(#{o.customer})</foreach></script>";

    public record Basket(Order order, List<Order> list) {}

    interface Shapes {
        @Insert(OMITTING)
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void bean(Order order);

        @Insert("insert into orders (customer) values (#{o.customer})")
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void soleParam(@Param("o") Order order);

        @Insert("insert into orders (id, customer) values (#{b.id}, #{a.customer})")
        @Options(useGeneratedKeys = true, keyProperty = "a.id")
        void twoNames(@Param("a") Order order, @Param("b") Order same);

        @Insert("insert into orders (customer) values (#{order.customer})")
        @Options(useGeneratedKeys = true, keyProperty = "order.id")
        void nested(Basket basket);

        @Insert(ROWS + "collection='collection'" + END)
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void set(Set<Order> orders);

        @Insert(ROWS + "collection='array'" + END)
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void array(Order[] orders);

        @Insert(ROWS + "collection='orders'" + END)
        @Options(useGeneratedKeys = true, keyProperty = "orders.id")
        void namedList(@Param("note") String note, @Param("orders") List<Order> orders);

        @Insert(ROWS + "collection='list'" + END)
        @Options(keyProperty = "list.id")
        void holder(Basket basket);
    }

    interface DynamicSql {
        @InsertProvider(type = SqlProviderAdapter.class, method = "insert")
        @Options(useGeneratedKeys = true, keyProperty = "row.id")
        void one(InsertStatementProvider<Order> insert);

        @InsertProvider(type = SqlProviderAdapter.class, method = "insertMultiple")
        @Options(useGeneratedKeys = true, keyProperty = "records.id")
        void many(MultiRowInsertStatementProvider<Order> insert);

        @InsertProvider(type = SqlProviderAdapter.class, method = "insertMultipleWithGeneratedKeys")
        @Options(useGeneratedKeys = true, keyProperty = "records.id")
        void manyWithKeys(String sql, @Param("records") List<Order> records);
    }

    static final class Primitive {
        int id;
        final String customer = "primitive";
    }

    static class Entity<K> {
        K id;
        final String customer = "generic";
    }

    static final class Text extends Entity<String> {}

    static final class Big extends Entity<BigInteger> {}

    @Test
    void beansAndCollectionsOfThem() {
        List<Order> o = Order.of("a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l");
        shop.with(Shapes.class, mapper -> {
            mapper.bean(o.get(0));
            mapper.soleParam(o.get(1));
            mapper.twoNames(o.get(2), o.get(2));
            mapper.nested(new Basket(o.get(3), null));
            mapper.set(new HashSet<>(o.subList(4, 6)));
            mapper.array(new Order[] {o.get(6), o.get(7)});
            mapper.namedList("note", o.subList(8, 10));
            mapper.holder(new Basket(null, o.subList(10, 12)));
        });

        shop.assertStored(o);
        assertThat(o).extracting(Order::getId).allMatch(id -> id <= 12);
    }

    @Test
    void mapsAndOtherIdTypes() {
        Map<String, Object> map = new HashMap<>(Map.of("customer", "map"));
        List<Map<String, Object>> maps =
                List.of(new HashMap<>(Map.of("customer", "x")), new HashMap<>(Map.of("customer", "y")));
        Primitive primitive = new Primitive();
        Text text = new Text();
        Big big = new Big();
        shop.insert(BINDING, map);
        shop.insert(OMITTING_EACH, maps);
        shop.insert(BINDING, primitive);
        shop.insert(OMITTING, text);
        shop.insert(BINDING, big);

        assertThat(List.<Object>of(
                        map.get("id"), maps.get(0).get("id"), maps.get(1).get("id"), primitive.id, text.id, big.id))
                .containsExactly(1L, 2L, 3L, 4, "5", BigInteger.valueOf(6));
        assertThat(shop.rows("orders")).containsExactly("1:map", "2:x", "3:y", "4:primitive", "5:generic", "6:generic");
    }

    @Test
    void aMapThatHoldsTheList() {
        List<Order> orders = Order.of("a", "b");
        shop.run(shop.statement("keyProperty='list.id'", BINDING_EACH), Map.of("list", orders));

        shop.assertStored(orders);
    }

    @Test
    void dynamicSqlThatWasRenderedBeforeTheCall() {
        SqlTable table = SqlTable.of("orders");
        SqlColumn<Long> id = table.column("id");
        SqlColumn<String> customer = table.column("customer");
        Order one = new Order("one");
        List<Order> many = Order.of("a", "b");
        List<Order> keyed = Order.of("c", "d");
        shop.with(DynamicSql.class, mapper -> {
            mapper.one(SqlBuilder.insert(one)
                    .into(table)
                    .map(id)
                    .toPropertyWhenPresent("id", one::getId)
                    .map(customer)
                    .toProperty("customer")
                    .build()
                    .render(MYBATIS3));
            mapper.many(SqlBuilder.insertMultiple(many)
                    .into(table)
                    .map(id)
                    .toProperty("id")
                    .map(customer)
                    .toProperty("customer")
                    .build()
                    .render(MYBATIS3));
            mapper.manyWithKeys(
                    SqlBuilder.insertMultiple(keyed)
                            .into(table)
                            .map(customer)
                            .toProperty("customer")
                            .build()
                            .render(MYBATIS3)
                            .getInsertStatement(),
                    keyed);
        });

        List<Order> all = new ArrayList<>(many);
        all.addAll(keyed);
        all.add(one);
        shop.assertStored(all);
    }
}
