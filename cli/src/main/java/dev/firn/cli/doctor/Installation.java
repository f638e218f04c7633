package dev.firn.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.firn.model.KubernetesNames;
import dev.firn.model.settings.ClusterShare;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfig;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The operator's Deployment and webhook as they are installed in a cluster, with the checks of both.
 *
 * @param caPem the CA that the API server trusts for the webhook, and that every holder should trust
 */
public record Installation(String namespace, int webhookPort, String caPem, Optional<Deployment> operator) {
    /** Reads the installation, or returns empty if the chart is not installed. */
    public static Optional<Installation> read(KubernetesClient client) {
        MutatingWebhookConfiguration webhook = client.admissionRegistration()
                .v1()
                .mutatingWebhookConfigurations()
                .withName(KubernetesNames.WEBHOOK_CONFIGURATION)
                .get();
        if (webhook == null) {
            return Optional.empty();
        }
        WebhookClientConfig config = webhook.getWebhooks().get(0).getClientConfig();
        String namespace = config.getService().getNamespace();
        return Optional.of(new Installation(
                namespace,
                config.getService().getPort(),
                new String(Base64.getDecoder().decode(requireNonNullElse(config.getCaBundle(), "")), UTF_8),
                Optional.ofNullable(client.apps()
                        .deployments()
                        .inNamespace(namespace)
                        .withName(KubernetesNames.OPERATOR)
                        .get())));
    }

    Optional<ClusterShare> share() {
        return operator.map(deployment ->
                        deployment.getSpec().getTemplate().getSpec().getContainers().get(0).getEnv().stream()
                                .filter(it -> it.getValue() != null)
                                .collect(Collectors.toMap(EnvVar::getName, EnvVar::getValue, (first, last) -> last)))
                .map(env -> new ClusterShare(
                        Integer.parseInt(env.getOrDefault(KubernetesNames.CLUSTER_INDEX_VARIABLE, "0")),
                        Integer.parseInt(env.getOrDefault(KubernetesNames.CLUSTER_COUNT_VARIABLE, "1")),
                        false));
    }

    Stream<Finding> check(KubernetesClient client, String podNamespace) {
        int wanted = operator.map(it -> it.getSpec().getReplicas()).orElse(0);
        int ready = operator.map(it -> it.getStatus().getReadyReplicas()).orElse(0);
        String remedy = "Run: kubectl -n %s describe deployment/%s, and read its pods' logs."
                .formatted(namespace, KubernetesNames.OPERATOR);
        if (ready == 0) {
            return Stream.of(Finding.problem(
                    "operator",
                    "No replica is ready. Annotated pods cannot start, and running ones stop when their grants end.",
                    remedy));
        }
        Optional<Finding> replicas = Optional.of(Finding.warning(
                        "operator", "Only %d of %d replicas are ready.".formatted(ready, wanted), remedy))
                .filter(it -> ready < wanted);
        return Stream.concat(
                replicas.stream(),
                checkCertificate().or(() -> new InjectionCheck(client, podNamespace, webhookPort).run()).stream());
    }

    private Optional<Finding> checkCertificate() {
        try {
            ((X509Certificate) CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(caPem.getBytes(UTF_8))))
                    .checkValidity();
            return Optional.empty();
        } catch (CertificateException unusable) {
            return Optional.of(
                    Finding.problem(
                            "certificate",
                            "The webhook's caBundle is missing or not valid (%s).".formatted(unusable.getMessage()),
                            "The operator writes it within 20 s. If something removes it again, make your GitOps tool ignore that field."));
        }
    }
}
