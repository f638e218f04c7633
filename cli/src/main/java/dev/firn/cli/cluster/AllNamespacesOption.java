package dev.firn.cli.cluster;

import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The {@code -A} option, which widens a command to all namespaces. */
public final class AllNamespacesOption {
    @Option(
            names = {"-A", "--all-namespaces"},
            description = "In every namespace, even if -n is given.")
    private boolean everywhere;

    /** Returns a reader of the given namespace, or of all namespaces if there is none or {@code -A} was given. */
    public ClusterInventory inventory(KubernetesClient client, Optional<String> namespace) {
        return new ClusterInventory(client, namespace.filter(it -> !everywhere));
    }
}
