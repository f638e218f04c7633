<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.firn</groupId>
    <artifactId>firn</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>firn-codegen</artifactId>
  <name>Firn code generation</name>
  <description>Generates the chart's CRDs, the field reference and the copies of the version</description>

  <properties>
    <codegen.mode>update</codegen.mode>
    <!-- These tests mostly spend their time in JVM start-up, which these flags shorten. -->
    <argLine>-XX:+UseSerialGC -XX:TieredStopAtLevel=1</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn-crds</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>crd-generator-api-v2</artifactId>
      <version>${fabric8.version}</version>
    </dependency>
    <!-- Silences Fabric8's warning that IdLedger has no status type, which is intended. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <phase>compile</phase>
            <goals>
              <goal>java</goal>
            </goals>
            <configuration>
              <mainClass>dev.firn.codegen.GeneratedFiles</mainClass>
              <arguments>
                <argument>${codegen.mode}</argument>
                <argument>${project.basedir}/../..</argument>
                <argument>${project.version}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <firn.version>${project.version}</firn.version>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Under lint, a stale file fails the build and is not rewritten. -->
    <profile>
      <id>lint</id>
      <properties>
        <codegen.mode>check</codegen.mode>
      </properties>
    </profile>
  </profiles>
</project>
