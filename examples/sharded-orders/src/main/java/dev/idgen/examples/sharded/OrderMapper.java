package dev.idgen.examples.sharded;

import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;

interface OrderMapper {
    @Insert("insert into orders (customer_id) values (#{customerId})")
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void insert(Order order);
}
