package dev.firn.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the release's Maven folder as an application would. It needs the release, but no cluster. */
class ReleasedLibrariesIT {
    private static final Path REPOSITORY = Release.UNDER_TEST.resolve("maven");
    private static final List<String> DOCUMENTED = List.of(
            "firn-client",
            "firn-embedded",
            "firn-hibernate",
            "firn-jackson",
            "firn-mybatis-plus",
            "firn-quarkus",
            "firn-spring-boot-starter",
            "firn-test");

    @Test
    void everyLibraryHasMetadataALicenseSourcesAndJavadoc() throws IOException {
        String[] artifacts = REPOSITORY.resolve("dev/firn").toFile().list();
        assertThat(artifacts).containsAll(DOCUMENTED);
        for (String artifact : artifacts) {
            assertThat(file(artifact, ".pom"))
                    .content()
                    .contains("<version>" + Release.VERSION + "<", "<name>Firn ", "<description>", "<name>Apache-2.0<")
                    .doesNotContain("${", "<parent>");
            assertThat(entries(file(artifact, ".jar"))).contains("META-INF/LICENSE");
            assertThat(entries(file(artifact, "-sources.jar"))).anyMatch(name -> name.endsWith(".java"));
            assertThat(entries(file(artifact, "-javadoc.jar"))).anyMatch(name -> name.endsWith("package-summary.html"));
        }
    }

    @Test
    void aProjectResolvesEveryLibraryFromTheReleaseAlone(@TempDir Path project) throws IOException {
        Path pom = Files.writeString(project.resolve("pom.xml"), """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>com.example</groupId><artifactId>shop</artifactId><version>1</version>
                  <repositories><repository><id>firn</id><url>%s</url></repository></repositories>
                  <dependencies>%s</dependencies>
                </project>
                """.formatted(
                        REPOSITORY.toUri(),
                        DOCUMENTED.stream().map(ReleasedLibrariesIT::dependency).collect(joining())));
        Path cache = project.resolve("repository");
        linkAllButFirn(Path.of(System.getProperty("localRepository")), cache);

        String log = Command.of("mvn", "-B", "--strict-checksums", "-f", pom.toString(), "-Dmaven.repo.local=" + cache)
                .with("org.apache.maven.plugins:maven-dependency-plugin:3.11.0:list")
                .run();

        assertThat(log)
                .doesNotContain("[WARNING]")
                .contains(Stream.of(REPOSITORY.resolve("dev/firn").toFile().list())
                        .map(artifact -> "dev.firn:%s:jar:%s:compile".formatted(artifact, Release.VERSION))
                        .toList());
    }

    /** Shares the user's downloads, but not {@code dev/}, so that no installed copy of Firn is read or overwritten. */
    private static void linkAllButFirn(Path localRepository, Path cache) throws IOException {
        Files.createDirectory(cache);
        for (String group :
                localRepository.toFile().list((folder, name) -> !name.equals("dev") && !name.startsWith("."))) {
            Files.createSymbolicLink(cache.resolve(group), localRepository.resolve(group));
        }
    }

    private static String dependency(String artifact) {
        return "<dependency><groupId>dev.firn</groupId><artifactId>%s</artifactId><version>%s</version></dependency>"
                .formatted(artifact, Release.VERSION);
    }

    private static Path file(String artifact, String suffix) {
        return REPOSITORY.resolve("dev/firn/%1$s/%2$s/%1$s-%2$s%3$s".formatted(artifact, Release.VERSION, suffix));
    }

    private static List<String> entries(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }
}
