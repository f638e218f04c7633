<?xml version="1.0" encoding="UTF-8"?>
<!-- Used by tools/images/build, which stages the file system. Jib packs it, with no Docker engine. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.firn</groupId>
  <artifactId>firn-images</artifactId>
  <version>unversioned</version>

  <build>
    <plugins>
      <plugin>
        <groupId>com.google.cloud.tools</groupId>
        <artifactId>jib-maven-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <container>
            <user>65532:65532</user>
            <environment>
              <LANG>C.UTF-8</LANG>
            </environment>
          </container>
          <extraDirectories>
            <permissions>
              <permission>
                <file>**/bin/*</file>
                <mode>755</mode>
              </permission>
              <permission>
                <file>**/ld-*</file>
                <mode>755</mode>
              </permission>
              <permission>
                <file>/data</file>
                <mode>777</mode>
              </permission>
            </permissions>
          </extraDirectories>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
