<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.firn</groupId>
    <artifactId>firn</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>firn-bench</artifactId>
  <name>Firn benchmarks</name>
  <description>The benchmarks behind bench/run</description>

  <dependencies>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-client</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-client-testing</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-allocator-sidecar</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-model</artifactId>
      <type>test-jar</type>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-granter</artifactId>
      <type>test-jar</type>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>me.ahoo.cosid</groupId>
      <artifactId>cosid-core</artifactId>
      <version>4.1.1</version>
    </dependency>
    <dependency>
      <!-- Silences CosId, which would otherwise spend time on logging. -->
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.2.2</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
