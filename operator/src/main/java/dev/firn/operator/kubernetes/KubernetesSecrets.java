package dev.firn.operator.kubernetes;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.crds.SecretValues;
import dev.firn.granter.store.Secrets;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Reads the Secrets that specs name, and caches their values for a short time. */
public final class KubernetesSecrets implements Secrets {
    private static final Duration CACHE_DURATION = Duration.ofSeconds(30);
    private static final int MAX_CACHED = 10_000;

    private record Reference(String namespace, String name, String key) {}

    private final NonRetryingClient api;
    private final Set<String> allowedNames;
    private final Cache<Reference, String> known = Caffeine.newBuilder()
            .maximumSize(MAX_CACHED)
            .expireAfterWrite(CACHE_DURATION)
            .build();

    /** The allowed names are those that the chart's RBAC lets the operator read. */
    public KubernetesSecrets(NonRetryingClient api, Collection<String> allowedNames) {
        this.api = api;
        this.allowedNames = new TreeSet<>(allowedNames);
    }

    @Override
    public String read(String namespace, String name, String key) {
        if (!allowedNames.contains(name)) {
            throw new RefusedException(Reason.SecretUnavailable.because(
                    "The operator may not read Secret %s/%s. Use one of the names %s, or add this one to the chart's secretNames."
                            .formatted(namespace, name, allowedNames)));
        }
        Reference reference = new Reference(namespace, name, key);
        return Optional.ofNullable(known.getIfPresent(reference)).orElseGet(() -> fetch(reference));
    }

    private String fetch(Reference reference) {
        String value = api.call(
                "Secret " + reference.namespace + "/" + reference.name,
                client -> new SecretValues(client).read(reference.namespace, reference.name, reference.key));
        known.put(reference, value);
        return value;
    }
}
