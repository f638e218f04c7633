<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.firn</groupId>
    <artifactId>firn-spring-boot-tests</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>firn-spring-boot-4-tests</artifactId>
  <name>Firn tests on Spring Boot 4</name>
  <description>Spring Boot 4 and Hibernate 7, with Jackson 3 or 2</description>

  <properties>
    <spring-boot.version>${spring-boot-4.version}</spring-boot.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-jackson2</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>add-test-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>../src/test/java</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- The whole application runs on Jackson 3 alone, as most on Boot 4 do. -->
          <classpathDependencyExcludes>
            <exclude>com.fasterxml.jackson.core:jackson-core</exclude>
            <exclude>com.fasterxml.jackson.core:jackson-databind</exclude>
            <exclude>com.fasterxml.jackson.datatype:*</exclude>
            <exclude>com.fasterxml.jackson.module:*</exclude>
            <exclude>org.springframework.boot:spring-boot-jackson2</exclude>
          </classpathDependencyExcludes>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
