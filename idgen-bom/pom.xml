<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: its versions of SLF4J and JUnit would reach every application that imports this. -->
  <groupId>dev.idgen</groupId>
  <artifactId>idgen-bom</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>
  <name>idgen BOM</name>
  <description>One version for all of idgen's artifacts.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.idgen</groupId>
        <artifactId>idgen-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.idgen</groupId>
        <artifactId>idgen-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.idgen</groupId>
        <artifactId>idgen-hibernate</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.idgen</groupId>
        <artifactId>idgen-mybatis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.idgen</groupId>
        <artifactId>idgen-redis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.idgen</groupId>
        <artifactId>idgen-shardingsphere</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.idgen</groupId>
        <artifactId>idgen-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
