package dev.idgen.examples.service;

import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Options;

@Mapper
interface OrderMapper {
    @Insert("insert into orders (customer) values (#{customer})")
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void insert(Order order);
}
