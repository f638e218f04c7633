package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import org.junit.jupiter.api.Test;

class ChartIT {
    private final Cluster cluster = Cluster.shared();

    @Test
    void rendersTheSameTwiceAndPassesLint() {
        Command render = cluster.helm("template", "firn", "helm/firn", "--set=chronyRelay.enabled=true");
        assertThat(render.run()).contains("kind: DaemonSet").isEqualTo(render.run());
        assertThat(cluster.helm("lint", "--strict", "helm/firn").run()).contains("0 chart(s) failed");
    }

    @Test
    void theOperatorPassesPodSecurityRestricted() {
        Command.Result result = cluster.kubectl("label", "--dry-run=server", "namespace", Cluster.OPERATOR_NAMESPACE)
                .with("pod-security.kubernetes.io/enforce=restricted")
                .attempt();
        assertThat(result.out()).contains("labeled");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void anUpgradeUpdatesTheCrds() {
        String column = "jsonpath={.spec.versions[0].additionalPrinterColumns[0].name}";
        cluster.kubectl("patch", "crd/idledgers.firn.dev", "--field-manager=helm", "--type=json", "-p")
                .with(
                        "[{\"op\": \"replace\", \"path\": \"/spec/versions/0/additionalPrinterColumns/0/name\", \"value\": \"Old\"}]")
                .run();
        cluster.helm("upgrade", "firn", "helm/firn", "--force-conflicts").run();
        assertThat(cluster.kubectl("get", "crd/idledgers.firn.dev", "-o", column)
                        .run())
                .isEqualTo("Declared");
    }

    /** What chronyd's reports mean is tested beside the sidecar. Here there is no chronyd, which is a report too. */
    @Test
    void sidecarsAskTheKernelOrElseTheRelayOnTheirNode() {
        try (Namespace shop = Namespace.create("clock")) {
            shop.generator("orders", "{}");
            shop.startPod("kernel", "orders");
            assertThat(shop.getJson("kernel", "/v1/status").at("/clock/health").asText())
                    .isIn("Synchronized", "Unsynchronized");

            cluster.install("chronyRelay.enabled=true", "chronyRelay.chronyPort=10323");
            cluster.awaitOperators(2);
            shop.startPod("relayed", "orders");
            Waits.until(
                    "it hears from the relay",
                    () -> assertThat(shop.getJson("relayed", "/v1/status")
                                    .at("/clock/detail")
                                    .asText())
                            .contains("chronyd"));
            assertThat(shop.draw("relayed", "orders")).isPositive();
        } finally {
            cluster.install();
            cluster.awaitOperators(2);
        }
    }
}
