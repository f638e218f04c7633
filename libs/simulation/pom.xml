<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.firn</groupId>
    <artifactId>firn</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>firn-simulation</artifactId>
  <name>Firn simulation</name>
  <description>Runs the granter and the issuer together under seeded faults, and checks that broken rules are caught</description>

  <dependencies>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-issuer</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-granter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-model</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-issuer</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-granter</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Each mutant loads the libraries anew and runs them briefly, so optimizing them costs more than it saves. -->
          <argLine>-XX:+UseSerialGC -XX:TieredStopAtLevel=1</argLine>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
