package dev.firn.cli.cluster;

import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The {@code -A} option. */
public final class Scope {
    @Option(
            names = {"-A", "--all-namespaces"},
            description = "In every namespace, even if -n is given.")
    private boolean everywhere;

    /** In this namespace, if there is one and {@code -A} is not given. */
    public Inventory inventory(KubernetesClient client, Optional<String> namespace) {
        return new Inventory(client, namespace.filter(it -> !everywhere));
    }
}
