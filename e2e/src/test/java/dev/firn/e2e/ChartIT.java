package dev.firn.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.CollectedAnswers;
import dev.firn.e2e.harness.Collector;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.e2e.harness.Workload;
import dev.firn.model.KubernetesNames;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.Role;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartIT {
    private static final List<String> NAMES = List.of("orders", "tickets");
    private static final String EVERYTHING =
            "--set=chronyRelay.enabled=true,networkPolicy.enabled=true,networkPolicy.namespaces={default},image.pullSecrets={pull},monitoring.dashboard=true";

    private final Cluster cluster = Cluster.shared();
    private final Command render =
            cluster.helm("template", "firn", cluster.release().chart());

    @Test
    void rendersTheSameTwiceAndPassesLint() {
        Command all = render.with(
                EVERYTHING,
                "--set=monitoring.rules=true,monitoring.podMonitors=true,monitoring.runbookUrl=https://wiki.example.com/firn");
        assertThat(all.run())
                .contains("kind: DaemonSet", "kind: PodMonitor", "https://wiki.example.com/firn#firnresourceheld")
                .isEqualTo(all.run());
        assertThat(cluster.helm("lint", "--strict", cluster.release().chart()).run())
                .contains("0 chart(s) failed");
    }

    /** The operator and {@code firn doctor} take these names from {@link KubernetesNames}, which a chart cannot read. */
    @Test
    void usesTheNamesThatTheOperatorAndTheCliRelyOn() {
        List<HasMetadata> objects = cluster.client()
                .load(new ByteArrayInputStream(
                        render.with("--set=networkPolicy.enabled=true,networkPolicy.namespaces={default}")
                                .run()
                                .getBytes(UTF_8)))
                .items();

        Container operator = find(objects, Deployment.class, KubernetesNames.OPERATOR)
                .getSpec()
                .getTemplate()
                .getSpec()
                .getContainers()
                .get(0);
        assertThat(operator.getEnv())
                .map(EnvVar::getName)
                .contains(KubernetesNames.CLUSTER_INDEX_VARIABLE, KubernetesNames.CLUSTER_COUNT_VARIABLE);
        assertThat(operator.getPorts()).map(ContainerPort::getContainerPort).contains(KubernetesNames.GRANT_PORT);
        assertThat(find(objects, Service.class, KubernetesNames.OPERATOR)
                        .getSpec()
                        .getPorts())
                .map(ServicePort::getPort)
                .contains(KubernetesNames.GRANT_PORT);
        assertThat(find(objects, Role.class, KubernetesNames.OPERATOR).getRules())
                .flatMap(PolicyRule::getResourceNames)
                .contains(KubernetesNames.CA_SECRET);
        assertThat(find(objects, MutatingWebhookConfiguration.class, KubernetesNames.WEBHOOK_CONFIGURATION)
                        .getWebhooks())
                .singleElement()
                .satisfies(webhook -> {
                    assertThat(webhook.getName()).isEqualTo(KubernetesNames.WEBHOOK);
                    assertThat(webhook.getClientConfig().getService().getName()).isEqualTo(KubernetesNames.OPERATOR);
                    assertThat(webhook.getClientConfig().getService().getPath())
                            .isEqualTo(KubernetesNames.WEBHOOK_PATH);
                });
        assertThat(find(objects, NetworkPolicy.class, "firn-sidecars")
                        .getSpec()
                        .getPodSelector()
                        .getMatchLabels())
                .containsKey(KubernetesNames.INJECTED_LABEL);
        assertThat(render.with("--set=monitoring.podMonitors=true", "--show-only=templates/monitoring.yaml")
                        .run())
                .contains(
                        "{" + KubernetesNames.INJECTED_LABEL + ":",
                        "port: " + KubernetesNames.SIDECAR_STATUS_PORT + "\n");
    }

    @Test
    void theApiServerAcceptsTheOptionalObjects() {
        assertThat(cluster.kubectl("apply", "--server-side", "--field-manager=helm", "--dry-run=server", "-f", "-")
                        .withInput(render.with(EVERYTHING, "--no-hooks").run())
                        .run())
                .contains(
                        "networkpolicy.networking.k8s.io/firn-sidecars",
                        "networkpolicy.networking.k8s.io/firn-embedded",
                        "configmap/firn-dashboard",
                        "poddisruptionbudget.policy/firn-operator");
    }

    @ParameterizedTest
    @CsvSource({
        "cluster.index=1, cluster.index must be below cluster.count",
        "cluster.cuont=2, cuont",
        "sql.hosts={db}, /sql/hosts",
        "operator.webhookPort=7414, /operator/webhookPort",
        "operator.replicas=two, /operator/replicas"
    })
    void aBadValueIsNamed(String setting, String message) {
        assertThat(render.with("--set=" + setting).attempt().err()).contains(message);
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
    void kubernetesOwnRolesCoverResourcesButNotLedgers() {
        try (Namespace shop = Namespace.create("roles")) {
            for (String role : List.of("view", "edit")) {
                shop.kubectl("create", "rolebinding", role, "--clusterrole=" + role, "--user=" + role)
                        .run();
            }
            assertThat(Stream.of(
                                    "list idgenerators --as=view",
                                    "create idgenerators --as=view",
                                    "create segmentpools --as=edit",
                                    "patch idledgers --as=edit")
                            .map(question -> shop.kubectl("auth", "can-i")
                                    .with(question.split(" ", -1))
                                    .attempt()
                                    .out()
                                    .strip()))
                    .containsExactly("yes", "no", "yes", "no");
        }
    }

    /** Short leases and small ranges, so that pods need the operator all the time. */
    @Test
    void anUpgradeACertificateRenewalAndARollbackFailNoRequest() {
        try (Namespace shop = Namespace.create("upgrade")) {
            shop.generator("orders", "{leaseDuration: 30s}");
            shop.pool("tickets", "{start: 1, step: {max: 10000}}");
            Collector collector = Collector.start(shop);
            Workload app = Workload.deploy(shop, "app", NAMES, 500, 2, collector);
            app.awaitPods(2, 2);
            collector.awaitFreshIds(app, NAMES);
            assertThat(shop.getJson(app.readyPods().get(0), "/v1/status")
                            .at("/clock/health")
                            .asText())
                    .isIn("Synchronized", "Unsynchronized");
            ageACrd();

            try {
                cluster.install(
                        "chronyRelay.enabled=true", "chronyRelay.chronyPort=10323", "operator.certificateRenewal=1s");
                cluster.awaitOperators(2);
                assertThat(firstLedgerColumn()).isEqualTo("Declared");
                Waits.until(
                        "both replicas have renewed",
                        () -> assertThat(cluster.operatorLogs())
                                .allMatch(log -> log.contains("Renewed the serving certificate")));
                aNewPodHearsFromTheRelay(shop);
            } finally {
                cluster.helm("rollback", "firn", "--wait").run();
                cluster.awaitOperators(2);
            }

            app.scale(3);
            collector.awaitFreshIds(app, NAMES);
            CollectedAnswers collected = collector.collect();
            collected.assertUniqueAndRising();
            assertThat(collected.failures()).isEmpty();
        }
    }

    /** As if an older chart had installed it. */
    private void ageACrd() {
        String crd = render.with("--show-only=templates/crds/idledgers.yaml").run();
        cluster.kubectl("apply", "--server-side", "--field-manager=helm", "-f", "-")
                .withInput(crd.replaceFirst("name: \"?Declared\"?", "name: Old"))
                .run();
        assertThat(firstLedgerColumn()).isEqualTo("Old");
    }

    private String firstLedgerColumn() {
        return cluster.kubectl("get", "crd/idledgers.firn.dev", "-o", "jsonpath={..additionalPrinterColumns[0].name}")
                .run();
    }

    /** What chronyd's reports mean is tested beside the sidecar. Here there is no chronyd, which is a report too. */
    private static void aNewPodHearsFromTheRelay(Namespace shop) {
        shop.startPod("relayed", "orders");
        Waits.until(
                "it hears from the relay",
                () -> assertThat(shop.getJson("relayed", "/v1/status")
                                .at("/clock/detail")
                                .asText())
                        .contains("chronyd"));
    }

    private static <T extends HasMetadata> T find(List<HasMetadata> objects, Class<T> type, String name) {
        return objects.stream()
                .filter(it -> type.isInstance(it) && it.getMetadata().getName().equals(name))
                .map(type::cast)
                .findAny()
                .orElseThrow(() -> new AssertionError("The chart has no " + type.getSimpleName() + " " + name));
    }
}
