package dev.firn.operator.inject;

import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.operator.kubernetes.Mirror;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Turns a pod's annotation into the names that its sidecar knows from the start. */
record Naming(Mirror mirror, String podNamespace) {
    /** An environment variable holds them, and Linux refuses to start a process with one of over 128 KiB. */
    private static final int MAX_CHARS = 100_000;

    /** Today's aliases of its own namespace's resources are included, so that using one needs no operator. */
    Bindings bindings(String annotation) throws Injection.DeniedException {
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
            throw new Injection.DeniedException("annotation " + Bindings.ANNOTATION + ": " + invalid.getMessage());
        }
    }

    /** A resource need not exist yet, but an alias must. */
    private ResourceKey find(String namespace, String name) {
        Reply reply = mirror.lookUp(namespace, name);
        if (reply instanceof Reply.Found found) {
            return found.resource();
        }
        // The pod would otherwise wait all its life for a resource that has the alias as its own name.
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
        return ResourceKey.isLabel(name)
                && !mirror.declarations(new ResourceKey(namespace, name)).isEmpty();
    }

    private Stream<String> aliases(ResourceKey resource) {
        return mirror.ledger(resource).stream()
                .flatMap(ledger -> ledger.value().allocation().settings().common().aliases().stream())
                .filter(alias -> mirror.lookUp(podNamespace, alias) instanceof Reply.Found found
                        && found.resource().equals(resource));
    }
}
