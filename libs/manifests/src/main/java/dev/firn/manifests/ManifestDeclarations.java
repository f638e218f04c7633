package dev.firn.manifests;

import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Declarations;
import dev.firn.granter.store.RecoveryRequest;
import dev.firn.granter.store.StartConfirmation;
import dev.firn.model.ResourceKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Presents manifests to the granter as its {@link Declarations}. The annotations that a cluster would store on a
 * resource are kept in memory, and end with the process.
 */
public final class ManifestDeclarations implements Declarations {
    private static final String UID = "manifest";

    private final Map<ResourceKey, Declaration> declarations = new ConcurrentHashMap<>();

    public ManifestDeclarations(List<Manifest.Resource> manifests) {
        manifests.forEach(
                it -> declarations.put(it.key(), Declaration.of(it.settings().kind(), UID, 0, it.spec())));
    }

    public Declaration.Valid spec(ResourceKey resource) {
        return read(resource).get(0).validSpec().orElseThrow();
    }

    /**
     * Stamps the resource with a UID that no ledger has, so that the granter treats whichever ledger it finds as
     * replaced.
     */
    public void stampAsLost(ResourceKey resource) {
        declarations.computeIfPresent(resource, (key, it) -> it.withStamp("lost", Optional.empty()));
    }

    public void request(ResourceKey resource, RecoveryRequest request) {
        request(resource, new Declaration.Requests(Optional.of(request), Optional.empty()));
    }

    public void startAbove(ResourceKey resource, long id) {
        request(
                resource,
                new Declaration.Requests(
                        Optional.empty(), Optional.of(new StartConfirmation(UID, OptionalLong.of(id)))));
    }

    @Override
    public List<Declaration> read(ResourceKey resource) {
        return Stream.ofNullable(declarations.get(resource)).toList();
    }

    @Override
    public void annotate(ResourceKey resource, Declaration read, Declaration next) {
        declarations.put(resource, next);
    }

    private void request(ResourceKey resource, Declaration.Requests requests) {
        declarations.computeIfPresent(resource, (key, it) -> it.withRequests(requests));
    }
}
