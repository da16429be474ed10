package dev.idgen.examples.mybatis;

import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

/** The inserts are as they would be for AUTO_INCREMENT. */
interface OrderMapper {
    @Update("""
            create table orders (id bigint primary key, customer varchar(100));
            create table invoices (id varchar(30) primary key, order_id bigint);
            insert into orders values (195, 'Ada')""")
    void createTablesWithOneOrder();

    @Insert("insert into orders (customer) values (#{customer})")
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void insert(Order order);

    @Insert("""
            <script>
              insert into orders (customer) values
              <foreach collection="list" item="order" separator=",">(#{order.customer})</foreach>
            </script>""")
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void insertAll(List<Order> orders);

    @Insert("insert into invoices (order_id) values (#{orderId})")
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void bill(Invoice invoice);

    @Select("select concat(id, ' ', customer) from orders order by id")
    List<String> rows();
}
