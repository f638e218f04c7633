package dev.firn.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class VersionTest {
    @Test
    void onlyTheRootPomTheGeneratedCopiesAndTheChangelogHaveTheVersion() throws IOException {
        String version = System.getProperty("firn.version");
        String wholeVersion = "(^|[^0-9.])" + version.replace(".", "[.]") + "($|[^0-9])";
        Process grep = new ProcessBuilder(
                        "git",
                        "grep",
                        "--untracked",
                        "-IE",
                        wholeVersion,
                        "--",
                        ":!CHANGELOG.md",
                        ":!*package-lock.json")
                .directory(new File("../.."))
                .redirectErrorStream(true)
                .start();

        assertThat(new String(grep.getInputStream().readAllBytes(), UTF_8).lines())
                .containsExactlyInAnyOrder(
                        "pom.xml:    <revision>" + version + "</revision>",
                        "helm/firn/Chart.yaml:version: " + version,
                        "helm/firn/Chart.yaml:appVersion: " + version,
                        "helm/firn-gateway/Chart.yaml:version: " + version,
                        "helm/firn-gateway/Chart.yaml:appVersion: " + version,
                        "examples/compose.yaml:    image: localhost/firn-dev:" + version);
    }
}
