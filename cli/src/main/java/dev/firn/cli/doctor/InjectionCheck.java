package dev.firn.cli.doctor;

import dev.firn.cli.cluster.PodMode;
import dev.firn.model.Bindings;
import dev.firn.model.KubernetesNames;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Checks sidecar injection by creating an annotated pod as a dry run. That tests the API server's own route to the
 * webhook, and the namespace's admission policies.
 */
record InjectionCheck(KubernetesClient client, String namespace, int webhookPort) {
    /**
     * The pod is tried without limits and then with them. A LimitRange fills in missing limits, but a quota with no
     * LimitRange refuses such a pod.
     */
    private static final List<Map<String, Quantity>> LIMITS_TO_TRY =
            List.of(Map.of(), Map.of("cpu", new Quantity("10m"), "memory", new Quantity("16Mi")));

    Optional<Finding> run() {
        String refusal = "";
        for (Map<String, Quantity> limits : LIMITS_TO_TRY) {
            try {
                client.resource(pod(limits, Map.of())).dryRun().create();
            } catch (KubernetesClientException refused) {
                refusal = message(refused);
                continue;
            }
            return tryAnnotated(
                    limits,
                    message -> Finding.problem(
                            "namespace " + namespace,
                            "It accepts a pod, but not with Firn's sidecar: " + message,
                            "Raise that quota, or let that policy allow the sidecar."));
        }
        Finding untried = Finding.warning(
                "namespace " + namespace,
                "A pod with the sidecar could not be tried, since one without it is refused too: " + refusal,
                "Give -n a namespace where you may create pods.");
        // The webhook runs before quotas and policies, so its own faults still show.
        return tryAnnotated(Map.of(), message -> untried);
    }

    private Optional<Finding> tryAnnotated(Map<String, Quantity> limits, Function<String, Finding> whenOthersRefuse) {
        try {
            return PodMode.of(client.resource(pod(limits, Map.of(Bindings.ANNOTATION, "*")))
                                    .dryRun()
                                    .create())
                            .isPresent()
                    ? Optional.empty()
                    : Optional.of(Finding.problem(
                            "webhook",
                            "It does not see pods of namespace " + namespace + ".",
                            "Run applications outside kube-system and the operator's namespace."));
        } catch (KubernetesClientException refused) {
            String message = message(refused);
            return Optional.of(
                    message.contains("failed calling webhook \"" + KubernetesNames.WEBHOOK + "\"")
                            ? unreachable(message)
                            : whenOthersRefuse.apply(message));
        }
    }

    private Finding unreachable(String message) {
        return Finding.problem(
                "webhook",
                message,
                message.contains("x509")
                        ? "Restart the operator, so that its certificate and the caBundle come from one CA."
                        : "Let the API server reach port %d of the operator's pods, through firewalls and network policies, or change the chart's operator.webhookPort."
                                .formatted(webhookPort));
    }

    /** Returns a pod that passes Pod Security {@code restricted}. */
    private Pod pod(Map<String, Quantity> limits, Map<String, String> annotations) {
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withGenerateName("firn-doctor-")
                .withAnnotations(annotations)
                .endMetadata()
                .withNewSpec()
                .addNewContainer()
                .withName("app")
                .withImage("none")
                .withNewResources()
                .withLimits(limits)
                .endResources()
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withAllowPrivilegeEscalation(false)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .withNewSeccompProfile(null, "RuntimeDefault")
                .endSecurityContext()
                .endContainer()
                .endSpec()
                .build();
    }

    private static String message(KubernetesClientException refused) {
        return refused.getStatus() == null
                ? String.valueOf(refused.getMessage())
                : refused.getStatus().getMessage();
    }
}
