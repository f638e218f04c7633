package dev.firn.operator.inject;

import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.operator.cache.ClusterCache;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Resolves a pod's {@code firn.dev/ids} annotation into the names that its holders know from the start. */
record BindingResolver(ClusterCache cache, String podNamespace) {
    /** The bindings travel in an environment variable, and Linux starts no process with one of over 128 KiB. */
    private static final int MAX_CHARS = 100_000;

    /**
     * The result includes the current aliases of listed resources in the pod's namespace, if they fit, so that a
     * holder need not ask the operator what an alias means.
     */
    Bindings bindings(String annotation) throws DeniedException {
        try {
            Bindings listed = Bindings.parse(annotation, podNamespace, this::find);
            Map<String, ResourceKey> byName = new LinkedHashMap<>(listed.byName());
            listed.byName()
                    .values()
                    .forEach(resource -> aliases(resource).forEach(alias -> byName.putIfAbsent(alias, resource)));
            return Stream.of(new Bindings(byName, listed.wildcard()), listed)
                    .filter(it -> it.byName().size() < Bindings.MAX_NAMES || it.equals(listed))
                    .filter(it -> it.format().length() <= MAX_CHARS)
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("it is too long: list fewer names, or use \"*\""));
        } catch (IllegalArgumentException invalid) {
            throw new DeniedException("annotation " + Bindings.ANNOTATION + ": " + invalid.getMessage());
        }
    }

    /** Resolves one name. A pod may list a resource that does not exist yet, but an alias must exist. */
    private ResourceKey find(String namespace, String name) {
        Reply reply = cache.lookUp(namespace, name);
        if (reply instanceof Reply.Found found) {
            return found.resource();
        }
        // If the alias were taken for a resource's own name, the pod would wait all its life for that resource.
        if (reply instanceof Refusal hold
                && (hold.is(Reason.StartUnconfirmed) || hold.is(Reason.LedgerReplaced))
                && !isDeclared(namespace, name)) {
            throw new IllegalArgumentException("the alias \"%s\" is not served yet: %s".formatted(name, hold.detail()));
        }
        if (!ResourceKey.isLabel(name)) {
            throw new IllegalArgumentException(
                    "\"%s\" is no alias in namespace %s, and a resource's name has only lower-case letters, digits and inner hyphens: correct it, or declare the alias first. In an alias, write a space as %%20 and a comma as %%2C"
                            .formatted(name, namespace));
        }
        return new ResourceKey(namespace, name);
    }

    private boolean isDeclared(String namespace, String name) {
        return ResourceKey.isLabel(name) && cache.exists(new ResourceKey(namespace, name));
    }

    private Stream<String> aliases(ResourceKey resource) {
        return cache.ledger(resource).stream()
                .flatMap(ledger -> ledger.value().allocation().settings().common().aliases().stream())
                .filter(alias -> cache.lookUp(podNamespace, alias) instanceof Reply.Found found
                        && found.resource().equals(resource));
    }
}
