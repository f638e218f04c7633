<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.firn</groupId>
    <artifactId>firn-spring-boot-tests</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>firn-spring-boot-3-tests</artifactId>
  <name>Firn tests on Spring Boot 3</name>
  <description>Spring Boot 3, Hibernate 6 and Jackson 2</description>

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
                <source>../../../hibernate/src/test/java</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
