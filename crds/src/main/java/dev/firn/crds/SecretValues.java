package dev.firn.crds;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.granter.store.Secrets;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Base64;
import java.util.Optional;

/** Reads Secrets from the API server with the client's own rights, and caches nothing. */
public record SecretValues(KubernetesClient client) implements Secrets {
    @Override
    public String read(String namespace, String name, String key) {
        return Optional.ofNullable(
                        client.secrets().inNamespace(namespace).withName(name).get())
                .map(secret -> secret.getData().get(key))
                .map(base64 -> new String(Base64.getDecoder().decode(base64), UTF_8))
                .orElseThrow(() -> Secrets.missing(namespace, name, key));
    }
}
