package dev.firn.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import dev.firn.cli.doctor.Installation;
import dev.firn.model.KubernetesNames;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;

/** Says why the operator has no ready replica. */
final class OperatorDeployment {
    private static final String NAME = KubernetesNames.OPERATOR;

    private OperatorDeployment() {}

    /** Empty if a replica is ready. */
    static Optional<Outage> outage(KubernetesClient client) {
        Installation installation = Installation.read(client).orElse(null);
        if (installation == null) {
            return Optional.of(Outage.noOperator("the chart is not installed", "Install it."));
        }
        String namespace = installation.namespace();
        Deployment deployment = installation.operator().orElse(null);
        if (deployment == null) {
            return Optional.of(Outage.noOperator(
                    "namespace %s has no deployment/%s".formatted(namespace, NAME), "Install the chart again."));
        }
        if (deployment.getSpec().getReplicas() == 0) {
            return Optional.of(Outage.noOperator(
                    "it is scaled to zero",
                    "Run: kubectl -n %s scale deployment/%s --replicas=2".formatted(namespace, NAME)));
        }
        if (requireNonNullElse(deployment.getStatus().getReadyReplicas(), 0) == 0) {
            return Optional.of(Outage.noOperator(
                    "no replica is ready", "Run: kubectl -n %s describe deployment/%s".formatted(namespace, NAME)));
        }
        return Optional.empty();
    }
}
