package dev.firn.operator.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.crds.FirnResource;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Declarations;
import dev.firn.granter.store.RecoveryRequest;
import dev.firn.granter.store.StartConfirmation;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.Kind;
import dev.firn.operator.cache.ClusterCache;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and annotates IdGenerators and SegmentPools. Reads bypass the cache, since two replicas with different cached
 * versions would undo each other's work.
 */
public final class KubernetesDeclarations implements Declarations {
    /** Fabric8's mapper leaves nulls out, but a merge patch needs a null to remove an annotation. */
    private static final ObjectMapper JSON = new ObjectMapper();

    private final NonRetryingClient api;
    private final ClusterCache cache;
    private final ClusterShare cluster;

    public KubernetesDeclarations(NonRetryingClient api, ClusterCache cache, ClusterShare cluster) {
        this.cache = cache;
        this.cluster = cluster;
        this.api = api;
    }

    @Override
    public List<Declaration> read(ResourceKey resource) {
        return api.call(
                resource.toString(),
                client -> Stream.of(Kind.values())
                        .flatMap(kind -> Stream.ofNullable(
                                FirnResource.at(client, kind, resource).get()))
                        .map(object -> cache.withNamesChecked(resource, object.declaration(cluster)))
                        .toList());
    }

    @Override
    public void annotate(ResourceKey resource, Declaration read, Declaration next) {
        Map<String, @Nullable String> annotations = new HashMap<>();
        next.stamp().ifPresent(ledgerUid -> annotations.put(FirnResource.STAMP, ledgerUid));
        next.mark().ifPresent(mark -> annotations.put(FirnResource.MARK, mark.format()));
        annotations.put(
                FirnResource.RECOVER,
                next.requests().recovery().map(RecoveryRequest::format).orElse(null));
        annotations.put(
                StartConfirmation.ANNOTATION,
                next.requests().start().map(StartConfirmation::format).orElse(null));
        JsonNode patch = JSON.valueToTree(
                Map.of("metadata", Map.of("resourceVersion", read.version(), "annotations", annotations)));
        api.compareAndSwap(
                read.kind() + " " + resource,
                client -> FirnResource.at(client, read.kind(), resource)
                        .patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString()));
    }
}
