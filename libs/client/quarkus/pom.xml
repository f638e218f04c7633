<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.firn</groupId>
    <artifactId>firn</artifactId>
    <version>${revision}</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>firn-quarkus</artifactId>
  <name>Firn for Quarkus</name>
  <description>An injectable Firn and its health check, for Quarkus</description>

  <properties>
    <firn.internal>false</firn.internal>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.quarkus</groupId>
        <artifactId>quarkus-bom</artifactId>
        <version>${quarkus.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-client</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-arc</artifactId>
    </dependency>
    <dependency>
      <!-- This has only the annotations. Without the health extension, Quarkus removes the check as unused. -->
      <groupId>io.smallrye</groupId>
      <artifactId>smallrye-health-api</artifactId>
    </dependency>
  </dependencies>
</project>
