package dev.firn.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firn.crds.IdLedger;
import dev.firn.crds.Leases;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** A test cluster with the real images and the chart installed. It is stopped when the JVM ends, if not before. */
public final class Cluster implements AutoCloseable {
    public static final String OPERATOR_NAMESPACE = "firn-system";

    public static final int GRANT_PORT = 7414;

    private static final Path TOOLBOX_ARCHIVE = Command.ROOT.resolve("tools/images/target/firn-toolbox.tar");

    private static Cluster shared;

    private final Path dir = Folders.create();
    private final Backend backend = Backend.chosen(dir);
    private final Release release = Release.unpack(Release.UNDER_TEST, dir);
    private final AtomicBoolean stopped = new AtomicBoolean();
    private boolean hasJavaToolbox;
    private Path kubeconfig;
    private KubernetesClient client;

    private Cluster() {}

    /** Returns the cluster that all the tests of this JVM share. */
    public static synchronized Cluster shared() {
        if (shared == null) {
            shared = another();
        }
        return shared;
    }

    /** Starts a separate cluster, with these chart values on top of those that {@link #install} sets. */
    public static Cluster another(String... settings) {
        Cluster cluster = withoutChart();
        cluster.install(settings);
        return cluster;
    }

    /** Starts a separate cluster with no chart value set, as a new user would. */
    public static Cluster withChartDefaults() {
        Cluster cluster = withoutChart();
        cluster.installExactly(cluster.release);
        return cluster;
    }

    public static Cluster withoutChart() {
        Cluster cluster = new Cluster();
        Runtime.getRuntime().addShutdownHook(new Thread(cluster::close));
        cluster.start();
        return cluster;
    }

    public Release release() {
        return release;
    }

    /** Gives access to the cluster's node. It skips the test on a back end that has no such access. */
    public LocalBackend node() {
        assumeTrue(backend instanceof LocalBackend, "this takes local-cluster");
        return (LocalBackend) backend;
    }

    /** Starts or restarts the second node. */
    public void addNode() {
        node().addNode();
        loadImages();
    }

    /** Loads {@link JavaToolbox#IMAGE}, which only some tests need. */
    public synchronized void loadJavaToolbox() {
        if (!hasJavaToolbox) {
            backend.load(TOOLBOX_ARCHIVE.resolveSibling("firn-java-toolbox.tar"));
            hasJavaToolbox = true;
        }
    }

    public Backend backend() {
        return backend;
    }

    public KubernetesClient client() {
        return client;
    }

    public Path kubeconfig() {
        return kubeconfig;
    }

    /** Writes a kubeconfig in which this cluster's context has that name. */
    public Path kubeconfigAs(String context) throws IOException {
        return Files.writeString(
                dir.resolve("kubeconfig-" + context),
                Files.readString(kubeconfig)
                        .replaceAll("(name|cluster|user|current-context): (local|admin|default)\\b", "$1: " + context));
    }

    public Config config() {
        return Config.fromKubeconfig(kubeconfig.toFile());
    }

    public Command kubectl(String... words) {
        return tool("kubectl").with(words);
    }

    public Command helm(String... words) {
        return tool("helm").with("--namespace", OPERATOR_NAMESPACE).with(words);
    }

    public Command firn(String... words) {
        return tool(release.cli().resolve("bin/firn").toString()).with(words);
    }

    public Command kubectlFirn(String... words) {
        return tool("env")
                .with("PATH=" + release.cli().resolve("bin") + ":" + System.getenv("PATH"), "kubectl", "firn")
                .with(words);
    }

    public List<String> operatorLogs() {
        return operators().stream()
                .map(pod -> kubectl(
                                "-n",
                                OPERATOR_NAMESPACE,
                                "logs",
                                pod.getMetadata().getName())
                        .run())
                .toList();
    }

    /** Installs or upgrades the chart with these values. Pools may use the tests' databases, and need no confirmation. */
    public void install(String... settings) {
        List<String> all = new ArrayList<>(List.of("sql.hosts={" + LocalBackend.EXPOSED_AT + "}"));
        // An earlier release's chart refuses a value that it does not know.
        if (helm("show", "values", release.chart()).run().contains("confirmNewPools:")) {
            all.add("confirmNewPools=false");
        }
        all.addAll(List.of(settings));
        installExactly(release, all.toArray(String[]::new));
    }

    /** Installs that release's chart, or upgrades to it, with its default values and these. */
    public void installExactly(Release wanted, String... settings) {
        helm("upgrade", "--install", "firn", wanted.chart())
                .with("--create-namespace", "--reset-values", "--wait")
                .with(Stream.of(settings).map(setting -> "--set=" + setting).toArray(String[]::new))
                .run();
        awaitWebhook();
    }

    public void uninstall() {
        helm("uninstall", "firn", "--wait").run();
        awaitOperators(0);
    }

    /** Runs the action with the operator scaled to zero, and brings it back. */
    public void withoutOperator(Runnable action) {
        try {
            stopOperator();
            action.run();
        } finally {
            startOperator();
        }
    }

    public void stopOperator() {
        scaleOperator(0);
    }

    public void startOperator() {
        scaleOperator(2);
        awaitWebhook();
    }

    public List<Pod> operators() {
        return client.pods()
                .inNamespace(OPERATOR_NAMESPACE)
                .withLabel("app.kubernetes.io/component", "operator")
                .list()
                .getItems();
    }

    public void awaitOperators(int count) {
        Waits.until(
                "there are " + count + " operator replicas, all ready",
                () -> assertThat(operators()).hasSize(count).allMatch(Namespace::isReady));
    }

    public Ledger ledger(ResourceKey resource) {
        return client.resources(IdLedger.class)
                .withName(resource.ledgerName())
                .require()
                .stored()
                .value();
    }

    public List<Stored<WorkerLease>> leases(ResourceKey resource) {
        return client
                .leases()
                .inNamespace(OPERATOR_NAMESPACE)
                .withLabels(Leases.selector(resource))
                .list()
                .getItems()
                .stream()
                .map(Leases::stored)
                .toList();
    }

    @Override
    public void close() {
        if (!stopped.getAndSet(true)) {
            Optional.ofNullable(client).ifPresent(KubernetesClient::close);
            backend.stop();
            Folders.delete(dir);
        }
    }

    private void start() {
        kubeconfig = backend.start();
        client = new KubernetesClientBuilder().withConfig(config()).build();
        loadImages();
    }

    private void loadImages() {
        List.of(release.image("operator"), release.image("sidecar"), TOOLBOX_ARCHIVE)
                .forEach(backend::load);
    }

    private void scaleOperator(int replicas) {
        kubectl("-n", OPERATOR_NAMESPACE, "scale", "deployment/firn-operator", "--replicas=" + replicas)
                .run();
        awaitOperators(replicas);
    }

    /** Waits until the webhook answers. A Service starts to route only a moment after its pods are ready. */
    public void awaitWebhook() {
        Waits.until(
                "the webhook answers",
                () -> assertThat(kubectl("-n", "default", "run", "probe", "--image=none")
                                .with("--annotations=firn.dev/ids=orders", "--dry-run=server", "-o", "yaml")
                                .run())
                        .contains("firn.dev/injected"));
    }

    private Command tool(String program) {
        return Command.of(program).withEnvironment(environment());
    }

    /**
     * Returns the variables that point kubectl, Helm and firn at this cluster, and keep their files out of the user's
     * home.
     */
    public Map<String, String> environment() {
        return Map.of(
                "KUBECONFIG", kubeconfig.toString(),
                "KUBECACHEDIR", dir.resolve("cache").toString(),
                "HELM_CACHE_HOME", dir.resolve("helm").toString(),
                "HELM_CONFIG_HOME", dir.resolve("helm").toString());
    }
}
