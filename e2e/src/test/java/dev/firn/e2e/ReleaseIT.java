package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.client.testing.Machine;
import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Release;
import dev.firn.e2e.harness.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The chart of every cluster test is the packaged one. These are the release's other parts, and the manual's manifests. */
class ReleaseIT {
    private final Cluster cluster = Cluster.shared();

    @Test
    void theUnpackedCliArchiveRunsFirnDev() {
        String port = Integer.toString(Machine.freePorts());
        try (Command.Running dev = Command.of(
                        "env",
                        "-C",
                        cluster.release().cli().toString(),
                        "bin/firn",
                        "dev",
                        "-f",
                        "examples/shop.yaml",
                        "--port",
                        port)
                .start()) {
            Waits.until(
                    "it serves",
                    () -> assertThat(Command.of("curl", "-fsS", "http://127.0.0.1:" + port + "/v1/ids/tickets")
                                    .run())
                            .isEqualTo("1"));
        }
    }

    @Test
    void theChartAndTheCliArchiveHaveTheLicense() throws IOException {
        String license = Files.readString(Command.ROOT.resolve("LICENSE")).strip();
        Release release = cluster.release();
        assertThat(release.cli().resolve("LICENSE")).content().isEqualToIgnoringWhitespace(license);
        assertThat(Command.of("tar", "-xzOf", release.chart(), "firn/LICENSE").run())
                .isEqualTo(license);
    }

    @Test
    void theDevImageServesMountedManifests() {
        cluster.backend().load(cluster.release().image("dev"));
        try (Namespace shop = Namespace.create("compose")) {
            shop.kubectl("create", "configmap", "manifests", "--from-file=examples/shop.yaml")
                    .run();
            shop.apply(Namespace.podManifest("dev", null)
                    .replace("  containers:\n", """
                              containers:
                                - name: firn
                                  image: localhost/firn-dev:%s
                                  securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
                                  volumeMounts: [{name: manifests, mountPath: /manifests}]
                            """.formatted(Release.VERSION))
                    .replace("  volumes:\n", "  volumes:\n    - {name: manifests, configMap: {name: manifests}}\n"));
            shop.awaitReady("dev");
            String url = "http://" + shop.pod("dev").getStatus().getPodIP() + ":7410/v1/ids/tickets";
            Waits.until(
                    "it serves",
                    () -> assertThat(shop.exec("dev", "curl -fsS " + url).run()).isEqualTo("1"));
        }
    }

    @Test
    void theApiServerAcceptsEveryResourceInTheManual() throws IOException {
        List<String> manifests = Manual.blocks("yaml")
                .filter(block -> block.contains("apiVersion: firn.dev/"))
                .toList();
        assertThat(manifests).hasSizeGreaterThan(5);
        try (Namespace shop = Namespace.create("shop")) {
            manifests.forEach(
                    manifest -> shop.applying(manifest).with("--dry-run=server").run());
        }
    }

    /** A JVM that cannot use its cache says so, and starts slowly without it. */
    @Test
    void bothImagesStartFromTheirClassCaches() {
        try (Namespace shop = Namespace.create("cached")) {
            shop.pool("tickets", "{}");
            shop.startPod("web", "tickets");

            assertThat(shop.kubectl("logs", "web", "-c", "firn").run())
                    .contains("Serving")
                    .doesNotContain("[aot]");
            assertThat(cluster.operatorLogs()).isNotEmpty().noneMatch(log -> log.contains("[aot]"));
        }
    }
}
