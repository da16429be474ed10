<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE configuration PUBLIC "-//mybatis.org//DTD Config 3.0//EN" "https://mybatis.org/dtd/mybatis-3-config.dtd">
<configuration>
  <plugins>
    <plugin interceptor="dev.idgen.mybatis.SegmentIdInterceptor">
      <property name="idgen.step" value="100"/>
      <property name="idgen.mybatis.formats.invoices.format" value="INV-{yyyyMMdd}-{000000}"/>
      <property name="idgen.mybatis.formats.invoices.zone" value="Europe/Berlin"/>
    </plugin>
  </plugins>
  <environments default="demo">
    <environment id="demo">
      <transactionManager type="JDBC"/>
      <dataSource type="POOLED">
        <property name="driver" value="org.h2.Driver"/>
        <property name="url" value="jdbc:h2:mem:shop"/>
      </dataSource>
    </environment>
  </environments>
  <mappers>
    <mapper class="dev.idgen.examples.mybatis.OrderMapper"/>
  </mappers>
</configuration>
