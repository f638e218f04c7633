<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.firn</groupId>
    <artifactId>firn</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>firn-granter</artifactId>
  <name>Firn granter</name>
  <description>The operator's decisions: ledgers, Leases and recovery, over a Store</description>

  <properties>
    <firn.internal>false</firn.internal>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-model</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-model</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <!-- The tests draw IDs from the grants, and compare those. -->
      <groupId>dev.firn</groupId>
      <artifactId>firn-issuer</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-issuer</artifactId>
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
        <!-- Shares the fixtures with other modules' tests. -->
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
