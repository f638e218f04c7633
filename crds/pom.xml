<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.firn</groupId>
    <artifactId>firn</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>firn-crds</artifactId>
  <name>Firn resource types</name>
  <description>Resource types, from which the chart's CRDs are generated</description>

  <properties>
    <firn.internal>false</firn.internal>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-granter</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client-api</artifactId>
      <version>${fabric8.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>generator-annotations</artifactId>
      <version>${fabric8.version}</version>
    </dependency>
  </dependencies>
</project>
