<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE generatorConfiguration PUBLIC "-//mybatis.org//DTD MyBatis Generator Configuration 1.0//EN"
    "http://mybatis.org/dtd/mybatis-generator-config_1_0.dtd">
<!--
  The generator reads the tables from H2. Its three ways with a key: customer asks LAST_INSERT_ID(), purchase asks the
  driver, and visit does not ask. The key of tag is a natural one.
-->
<generatorConfiguration>
  <context id="xml" targetRuntime="MyBatis3">
    <plugin type="org.mybatis.generator.plugins.UnmergeableXmlMappersPlugin"/>
    <commentGenerator>
      <property name="suppressAllComments" value="true"/>
    </commentGenerator>
    <jdbcConnection driverClass="org.h2.Driver" connectionURL="jdbc:h2:mem:generator"/>
    <javaModelGenerator targetPackage="generated.xml" targetProject="MAVEN"/>
    <sqlMapGenerator targetPackage="generated.xml" targetProject="MAVEN"/>
    <javaClientGenerator type="XMLMAPPER" targetPackage="generated.xml" targetProject="MAVEN"/>
    <table tableName="customer">
      <generatedKey column="id" sqlStatement="MySql" identity="true"/>
    </table>
    <table tableName="purchase">
      <generatedKey column="purchase_id" sqlStatement="JDBC" identity="true"/>
    </table>
    <table tableName="visit"/>
    <table tableName="tag"/>
  </context>

  <context id="dynamic" targetRuntime="MyBatis3DynamicSql">
    <commentGenerator>
      <property name="suppressAllComments" value="true"/>
    </commentGenerator>
    <jdbcConnection driverClass="org.h2.Driver" connectionURL="jdbc:h2:mem:generator"/>
    <javaModelGenerator targetPackage="generated.dynamic" targetProject="MAVEN"/>
    <javaClientGenerator targetPackage="generated.dynamic" targetProject="MAVEN"/>
    <table tableName="customer">
      <generatedKey column="id" sqlStatement="MySql" identity="true"/>
    </table>
    <table tableName="purchase">
      <generatedKey column="purchase_id" sqlStatement="JDBC" identity="true"/>
    </table>
    <table tableName="visit"/>
    <table tableName="tag"/>
  </context>
</generatorConfiguration>
