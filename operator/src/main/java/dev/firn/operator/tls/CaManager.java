package dev.firn.operator.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.model.KubernetesNames;
import dev.firn.operator.config.OperatorConfig;
import dev.firn.operator.kubernetes.JsonPatch;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.util.Base64;
import java.util.Optional;

/**
 * Keeps the certificate authority in its Secret, and keeps the webhook's caBundle equal to it. The chart does not own
 * the Secret, so it outlives an uninstall, and running sidecars trust the next installation.
 */
@Singleton
public final class CaManager {
    private static final String CERTIFICATE = "tls.crt";
    private static final String KEY = "tls.key";

    private final KubernetesClient client;
    private final String namespace;
    private volatile CertificateAuthority authority = CertificateAuthority.generate();

    CaManager(KubernetesClient client, OperatorConfig config) {
        this.client = client;
        this.namespace = config.namespace();
    }

    /** Returns the CA as of the last {@link #refresh}. */
    public CertificateAuthority authority() {
        return authority;
    }

    /**
     * Loads the CA from the Secret. If there is no Secret, it stores this replica's CA, which also undoes a deletion.
     */
    public CertificateAuthority refresh() {
        Secret secret = Optional.ofNullable(secret().get()).orElseGet(this::createSecret);
        authority = new CertificateAuthority(decode(secret, CERTIFICATE), decode(secret, KEY));

        String bundle = encode(authority.certificatePem());
        Resource<MutatingWebhookConfiguration> webhook = client.admissionRegistration()
                .v1()
                .mutatingWebhookConfigurations()
                .withName(KubernetesNames.WEBHOOK_CONFIGURATION);
        // Helm may not have created the webhook yet. The next refresh will then find it.
        MutatingWebhookConfiguration current = webhook.get();
        if (current != null
                && !bundle.equals(current.getWebhooks().get(0).getClientConfig().getCaBundle())) {
            new JsonPatch().add("/webhooks/0/clientConfig/caBundle", bundle).applyTo(webhook, client);
        }
        return authority;
    }

    private Secret createSecret() {
        try {
            return client.resource(new SecretBuilder()
                            .withNewMetadata()
                            .withNamespace(namespace)
                            .withName(KubernetesNames.CA_SECRET)
                            .endMetadata()
                            .withType("kubernetes.io/tls")
                            .addToData(CERTIFICATE, encode(authority.certificatePem()))
                            .addToData(KEY, encode(authority.keyPem()))
                            .build())
                    .create();
        } catch (KubernetesClientException failure) {
            if (failure.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                throw failure;
            }
            return secret().require();
        }
    }

    private Resource<Secret> secret() {
        return client.secrets().inNamespace(namespace).withName(KubernetesNames.CA_SECRET);
    }

    private static String encode(String pem) {
        return Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
    }

    private static String decode(Secret secret, String key) {
        return new String(Base64.getDecoder().decode(secret.getData().getOrDefault(key, "")), UTF_8);
    }
}
