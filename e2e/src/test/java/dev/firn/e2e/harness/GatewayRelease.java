package dev.firn.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.stream.Stream;

/** The chart firn-gateway in a test's namespace. Pods there reach it as {@link #URL}, and present {@link #KEY}. */
public record GatewayRelease(Namespace namespace) {
    /** The name of the release, and so of its Service and its Deployment or DaemonSet. */
    public static final String NAME = "gateway";

    public static final String URL = "http://" + NAME + ":7410";

    /** A secret that may draw under every name. */
    public static final String KEY = "a-key-for-the-tests";

    private static final String SECRET = "gateway-keys";

    /**
     * Installs the chart, and waits until its replicas are ready. The resources must be declared first.
     *
     * @param ids the value of the chart's {@code ids}, with commas between the entries
     * @param settings more values, as for {@code --set}
     */
    public static GatewayRelease install(Namespace namespace, String ids, String... settings) {
        GatewayRelease release = new GatewayRelease(namespace);
        release.setKeys("tests: {secrets: [" + KEY + "], names: ['*'], limits: {idsPerSecond: 100000000}}");
        release.helm(ids, settings).with("--wait").run();
        return release;
    }

    /** Returns the command that installs or upgrades the chart with these values. */
    public Command helm(String ids, String... settings) {
        Cluster cluster = namespace.cluster();
        return cluster.helm("upgrade", "--install", NAME, cluster.release().gatewayChart(), "--reset-values")
                .with("--namespace", namespace.name(), "--set=ids={" + ids + "}", "--set=keys.secretName=" + SECRET)
                // The test cluster's node may have only two cores to promise.
                .with("--set=resources.requests.cpu=10m")
                .with(Stream.of(settings).map(setting -> "--set=" + setting).toArray(String[]::new));
    }

    /** Replaces the keys in the Secret. The kubelet takes up to a minute to pass them on. */
    public void setKeys(String yaml) {
        namespace.apply("{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {keys.yaml: %s}}"
                .formatted(SECRET, new TextNode(yaml)));
    }

    public List<Pod> pods() {
        return namespace
                .cluster()
                .client()
                .pods()
                .inNamespace(namespace.name())
                .withLabel("app.kubernetes.io/name", "firn-gateway")
                .list()
                .getItems();
    }

    /** Replaces every replica by a rolling restart, and waits until the old ones have gone. */
    public void restart() {
        List<String> old =
                pods().stream().map(pod -> pod.getMetadata().getUid()).toList();
        namespace
                .kubectl("rollout", "restart", "deployment,daemonset", "--selector=app.kubernetes.io/name=firn-gateway")
                .run();
        Waits.until(
                "the replicas are new and ready",
                () -> assertThat(pods())
                        .isNotEmpty()
                        .allMatch(pod -> Namespace.isReady(pod)
                                && !old.contains(pod.getMetadata().getUid())));
    }
}
