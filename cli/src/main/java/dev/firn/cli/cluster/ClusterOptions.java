package dev.firn.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.firn.cli.common.UserException;
import dev.firn.crds.FirnResource;
import dev.firn.model.ResourceKey;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a cluster and a namespace, as kubectl's do. */
public final class ClusterOptions {
    private static final int RETRIES = 2;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "Default: that of the kube context.")
    private @Nullable String namespace;

    @Option(names = "--context", paramLabel = "CONTEXT", description = "The kube context. Default: the current one.")
    private List<String> contexts = new ArrayList<>();

    @Option(names = "--kubeconfig", paramLabel = "FILE", description = "Default: $$KUBECONFIG, or ~/.kube/config.")
    private @Nullable Path kubeconfig;

    public static String explain(KubernetesClientException failure) {
        return switch (failure.getCode()) {
            case HttpURLConnection.HTTP_NOT_FOUND ->
                "the cluster does not know Firn's kinds: install the chart, or choose another --context";
            case HttpURLConnection.HTTP_FORBIDDEN ->
                failure.getStatus().getMessage()
                        + ": ask for the ClusterRole firn-inspect, or firn-recover to make changes";
            default ->
                "the cluster refused or did not answer (" + failure.getMessage() + "): check kubectl and --context";
        };
    }

    public KubernetesClient open() {
        if (contexts.size() > 1) {
            throw new UserException("--context is given " + contexts.size() + " times: give one");
        }
        return open(contexts.isEmpty() ? null : contexts.get(0));
    }

    /** Returns the contexts that were given. An empty list means the current context. */
    public List<String> contexts() {
        return contexts;
    }

    /**
     * Connects to a context, or to the current one if it is null. It checks that the context exists, since Fabric8
     * would silently fall back to the current one, or guess an address.
     */
    public KubernetesClient open(@Nullable String context) {
        if (kubeconfig != null) {
            System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, kubeconfig.toString());
        }
        Config config = Config.autoConfigure(context);
        if (context != null
                && config.getContexts().stream().noneMatch(it -> it.getName().equals(context))) {
            throw new UserException(
                    "--context is \"" + context + "\": give one that kubectl config get-contexts lists");
        }
        if (config.getCurrentContext() == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
            throw new UserException(
                    "there is no current kube context: set KUBECONFIG, or give --kubeconfig or --context");
        }
        return new KubernetesClientBuilder()
                .withConfig(new ConfigBuilder(config)
                        .withRequestRetryBackoffLimit(RETRIES)
                        .build())
                .build();
    }

    public Optional<String> givenNamespace() {
        return Optional.ofNullable(namespace).map(ClusterOptions::validateNamespace);
    }

    public String namespace(KubernetesClient client) {
        return givenNamespace().orElse(requireNonNullElse(client.getNamespace(), "default"));
    }

    /**
     * Resolves a name or an alias. Text that is a valid resource name is never looked up as an alias, since that
     * resource may be deleted and have only its ledger left.
     */
    public ResourceKey resource(KubernetesClient client, String name) {
        if (ResourceKey.isLabel(name)) {
            return new ResourceKey(namespace(client), name);
        }
        List<FirnResource<?, ?>> aliased =
                ClusterInventory.named(name, new ClusterInventory(client, Optional.of(namespace(client))).resources());
        if (aliased.size() != 1) {
            throw new UserException(
                    "NAME is \"%s\", which %d resources have as an alias: check it and -n, or give the resource's own name"
                            .formatted(name, aliased.size()));
        }
        return aliased.get(0).key();
    }

    /** Returns the value of {@code --namespace}, or throws {@link UserException} if no namespace can have that name. */
    public static String validateNamespace(String text) {
        if (!ResourceKey.isLabel(text)) {
            throw new UserException(
                    "--namespace is \"" + text + "\": use lower-case letters, digits and inner hyphens");
        }
        return text;
    }
}
