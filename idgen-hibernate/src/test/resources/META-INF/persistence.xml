<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
  <persistence-unit name="orders">
    <class>dev.idgen.hibernate.Order</class>
    <class>dev.idgen.hibernate.MappingTest$ByType</class>
    <class>dev.idgen.hibernate.MappingTest$ByStrategy</class>
    <exclude-unlisted-classes>true</exclude-unlisted-classes>
    <properties>
      <property name="jakarta.persistence.schema-generation.database.action" value="create"/>
      <property name="idgen.step" value="5000"/>
    </properties>
  </persistence-unit>
</persistence>
