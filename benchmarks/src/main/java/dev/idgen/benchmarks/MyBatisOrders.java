package dev.idgen.benchmarks;

import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;

/** The same inserts for ids assigned beforehand, and for idgen with and without the key column. */
interface MyBatisOrders {
    String TABLE = "create table orders (id bigint primary key, customer varchar(100), cents bigint)";
    String WITH_ID = "insert into orders (id, customer, cents) values ";
    String WITHOUT_ID = "insert into orders (customer, cents) values ";
    String EACH = "<foreach collection='list' item='o' separator=','>";
    String ONE_WITH_ID = WITH_ID + "(#{id}, #{customer}, #{cents})";
    String ALL_WITH_ID = "<script>" + WITH_ID + EACH + "(#{o.id}, #{o.customer}, #{o.cents})</foreach></script>";

    final class Order {
        long id;
        final String customer;
        final long cents;

        Order(long id, long row) {
            this.id = id;
            this.customer = "customer " + row;
            this.cents = row;
        }
    }

    @Insert(ONE_WITH_ID)
    void insertAssigned(Order order);

    @Insert(ONE_WITH_ID)
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void insertBound(Order order);

    @Insert(WITHOUT_ID + "(#{customer}, #{cents})")
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void insertOmitted(Order order);

    @Insert(ALL_WITH_ID)
    void insertAllAssigned(List<Order> orders);

    @Insert(ALL_WITH_ID)
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void insertAllBound(List<Order> orders);

    @Insert("<script>" + WITHOUT_ID + EACH + "(#{o.customer}, #{o.cents})</foreach></script>")
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void insertAllOmitted(List<Order> orders);
}
