package dev.idgen.spring;

import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;

public interface OrderMapper {
    @Insert("insert into orders (customer) values (#{customer})")
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void insert(Order order);
}
