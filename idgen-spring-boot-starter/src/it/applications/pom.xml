<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>outside</groupId>
  <artifactId>applications</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>Applications that know idgen only as an installed jar.</description>

  <modules>
    <module>jpa</module>
    <module>mybatis</module>
    <module>neither</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.parameters>true</maven.compiler.parameters>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
    <failIfNoTests>true</failIfNoTests>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.idgen</groupId>
      <artifactId>idgen-spring-boot-starter</artifactId>
      <version>@project.version@</version>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>target/${line}</directory>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>boot3</id>
      <properties>
        <boot.version>@boot3.version@</boot.version>
        <line>boot3</line>
        <mybatis-starter.version>3.0.5</mybatis-starter.version>
        <mybatis-test.version>3.0.5</mybatis-test.version>
        <jpa-test.artifact>spring-boot-test-autoconfigure</jpa-test.artifact>
      </properties>
    </profile>
    <profile>
      <id>boot4</id>
      <properties>
        <boot.version>@boot4.version@</boot.version>
        <line>boot4</line>
        <mybatis-starter.version>4.1.0</mybatis-starter.version>
        <mybatis-test.version>4.0.1</mybatis-test.version>
        <jpa-test.artifact>spring-boot-data-jpa-test</jpa-test.artifact>
      </properties>
    </profile>
  </profiles>
</project>
