package dev.firn.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import dev.firn.cli.doctor.Installation;
import dev.firn.model.KubernetesNames;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;

/** Explains from the operator's Deployment why no replica is ready. */
final class OperatorDeployment {
    private static final String NAME = KubernetesNames.OPERATOR;

    private OperatorDeployment() {}

    /** Returns the outage, or empty if a replica is ready. */
    static Optional<OperatorOutage> outage(KubernetesClient client) {
        Installation installation = Installation.read(client).orElse(null);
        if (installation == null) {
            return Optional.of(OperatorOutage.noOperator("the chart is not installed", "Install it."));
        }
        String namespace = installation.namespace();
        Deployment deployment = installation.operator().orElse(null);
        if (deployment == null) {
            return Optional.of(OperatorOutage.noOperator(
                    "namespace %s has no deployment/%s".formatted(namespace, NAME), "Install the chart again."));
        }
        if (deployment.getSpec().getReplicas() == 0) {
            return Optional.of(OperatorOutage.noOperator(
                    "it is scaled to zero",
                    "Run: kubectl -n %s scale deployment/%s --replicas=2".formatted(namespace, NAME)));
        }
        if (requireNonNullElse(deployment.getStatus().getReadyReplicas(), 0) == 0) {
            return Optional.of(OperatorOutage.noOperator(
                    "no replica is ready", "Run: kubectl -n %s describe deployment/%s".formatted(namespace, NAME)));
        }
        return Optional.empty();
    }
}
