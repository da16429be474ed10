<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>outside</groupId>
    <artifactId>applications</artifactId>
    <version>1</version>
  </parent>

  <artifactId>jpa</artifactId>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-data-jpa</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>${jpa-test.artifact}</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <!-- Boot 4 has moved @DataJpaTest. -->
    <testSourceDirectory>src/${line}/java</testSourceDirectory>
  </build>
</project>
