package dev.firn.e2e;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.FakeWebhook;
import dev.firn.e2e.harness.LocalBackend;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What managed clusters and meshes do to the chart and to pods, reproduced on the test cluster. */
class PlatformsIT {
    private static final List<Integer> PROBED_PORTS = List.of(7411, 8080);

    private final Cluster cluster = Cluster.shared();

    @Test
    void aPodStartsThoughIstioPointsProbesAtAnAgentThatIsNotRunning() throws Exception {
        try (Namespace shop = Namespace.create("istio");
                FakeWebhook istio = new FakeWebhook(
                        shop,
                        "istio-sidecar-injector",
                        spec -> spec.findValues("httpGet")
                                .forEach(probe ->
                                        ((ObjectNode) probe).put("port", 15020).put("path", "/app-health")))) {
            shop.pool("tickets", "{start: 1}");
            shop.apply(Namespace.podManifest("web", "tickets")
                    .replace(
                            "      command:",
                            "      livenessProbe: {httpGet: {port: 80}, initialDelaySeconds: 3600}\n      command:"));
            assertThat(shop.pod("web")
                            .getSpec()
                            .getContainers()
                            .get(0)
                            .getLivenessProbe()
                            .getHttpGet()
                            .getPath())
                    .isEqualTo("/app-health");
            shop.awaitReady("web");
            assertThat(shop.draw("web", "tickets")).isEqualTo(1);
        }
    }

    @Test
    void anUpgradeLeavesTheNamespaceSelectorOfAksAlone() {
        cluster.kubectl("patch", "mutatingwebhookconfiguration/firn", "--field-manager=admissionsenforcer", "-p", """
                {"webhooks": [{"name": "inject.firn.dev", "namespaceSelector": {"matchExpressions":
                  [{"key": "kubernetes.azure.com/managedby", "operator": "NotIn", "values": ["aks"]}]}}]}""")
                .run();
        cluster.install();
        assertThat(cluster.kubectl("get", "mutatingwebhookconfiguration/firn", "-o", "jsonpath={..namespaceSelector}")
                        .run())
                .contains("kubernetes.azure.com/managedby");
        for (String namespace : List.of("kube-system", Cluster.OPERATOR_NAMESPACE)) {
            assertThat(new Namespace(cluster, namespace)
                            .creatingPod("own", "orders")
                            .with("--dry-run=server", "-o", "yaml")
                            .run())
                    .doesNotContain("firn.dev/injected");
        }
    }

    @Test
    void helmTestPassesBehindTheFirewallOfAPrivateGkeClusterAndFailsWithoutTheWebhook() {
        Command test = cluster.helm("test", "firn", "--logs");
        cluster.node()
                .whileTheApiServerReachesOnly(
                        PROBED_PORTS, () -> assertThat(test.attempt().err()).contains("failed calling webhook"));
        cluster.node()
                .whileTheApiServerReachesOnly(
                        Stream.concat(PROBED_PORTS.stream(), Stream.of(443, 10250))
                                .toList(),
                        () -> {
                            cluster.awaitWebhook();
                            assertThat(test.run())
                                    .contains("Succeeded", "The webhook added the sidecar. The operator answered.");
                        });
    }

    /** EKS applies a policy to the Service's port, and other engines to the pod's. */
    @Test
    void thePoliciesPortsAreThoseOfBothTheServiceAndItsPodsAndOfOpenShiftsDns() {
        Map<String, Integer> podPorts = cluster.operators().get(0).getSpec().getContainers().get(0).getPorts().stream()
                .collect(Collectors.toMap(ContainerPort::getName, ContainerPort::getContainerPort));
        assertThat(cluster.client()
                        .services()
                        .inNamespace(Cluster.OPERATOR_NAMESPACE)
                        .withName("firn-operator")
                        .require()
                        .getSpec()
                        .getPorts())
                .hasSize(2)
                .allSatisfy(port -> {
                    assertThat(podPorts).containsEntry(port.getName(), port.getPort());
                    assertThat(port.getTargetPort().getStrVal()).isEqualTo(port.getName());
                });

        String rendered = cluster.helm(
                        "template", "firn", cluster.release().chart(), "--show-only=templates/network-policy.yaml")
                .with("--set=networkPolicy.enabled=true,networkPolicy.namespaces={shop}")
                .run();
        Map<String, List<String>> egress = cluster.client().resourceList(rendered).items().stream()
                .map(NetworkPolicy.class::cast)
                .collect(Collectors.toMap(
                        it -> it.getMetadata().getName(),
                        it -> it.getSpec().getEgress().stream()
                                .flatMap(rule -> rule.getPorts().stream())
                                .map(port ->
                                        port.getPort().getValue() + "/" + requireNonNullElse(port.getProtocol(), "TCP"))
                                .toList()));
        assertThat(egress.values())
                .hasSize(4)
                .allSatisfy(ports -> assertThat(ports).contains("53/UDP", "53/TCP", "5353/UDP", "5353/TCP"));
        assertThat(egress.get("firn-sidecars")).contains(podPorts.get("https") + "/TCP");
        assertThat(egress.get("firn-embedded")).contains(podPorts.get("https") + "/TCP");
    }

    @Test
    void aPodUnderOpenShiftsAnyuidPolicyGetsNoSeccompProfile() {
        try (Namespace shop = Namespace.create("anyuid")) {
            cluster.kubectl("label", "namespace/anyuid", "pod-security.kubernetes.io/enforce-")
                    .run();
            shop.apply("""
                    apiVersion: admissionregistration.k8s.io/v1
                    kind: ValidatingAdmissionPolicy
                    metadata: {name: anyuid}
                    spec:
                      matchConstraints:
                        resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
                        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: anyuid}}
                      validations:
                        - expression: "!object.spec.?initContainers.orValue([]).exists(c, has(c.securityContext.seccompProfile))"
                          message: seccomp may not be set
                    ---
                    apiVersion: admissionregistration.k8s.io/v1
                    kind: ValidatingAdmissionPolicyBinding
                    metadata: {name: anyuid}
                    spec: {policyName: anyuid, validationActions: [Deny]}
                    """);
            Command running = shop.kubectl(
                    "run",
                    "web",
                    "--image=none",
                    "--dry-run=server",
                    "-o",
                    "yaml",
                    "--annotations=firn.dev/ids=orders");
            Waits.until(
                    "the policy is in force",
                    () -> assertThat(running.attempt().err()).contains("seccomp may not be set"));
            assertThat(running.with("--annotations=openshift.io/scc=anyuid").run())
                    .contains("firn.dev/injected");
        }
    }

    @Test
    void theOperatorKeepsNoNodeFromBeingDrainedAndItsMarksOutliveItsContainer() {
        assertThat(cluster.kubectl(
                                "drain",
                                LocalBackend.FIRST_NODE,
                                "--dry-run=client",
                                "--pod-selector=app.kubernetes.io/component=operator")
                        .run())
                .contains("evicting pod");
        // What a sandbox holds is mounted into each new container of its pod.
        Waits.until(
                "each replica has saved its marks",
                () -> assertThat(cluster.node()
                                .onNode(
                                        "sh",
                                        "-c",
                                        "ls /run/containerd/io.containerd.grpc.v1.cri/sandboxes/*/shm/marks")
                                .run()
                                .lines())
                        .hasSize(2));
    }
}
