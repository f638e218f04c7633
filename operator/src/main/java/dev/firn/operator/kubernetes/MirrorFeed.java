package dev.firn.operator.kubernetes;

import dev.firn.crds.FirnResource;
import dev.firn.crds.IdLedger;
import dev.firn.crds.Leases;
import dev.firn.crds.Marks;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.Kind;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Fills a {@link Mirror} from one watch of each kind. */
public final class MirrorFeed {

    private MirrorFeed() {}

    /** Returns once the mirror has every object. */
    public static Mirror start(KubernetesClient client, String operatorNamespace, ClusterShare cluster) {
        Mirror mirror = new Mirror();
        Watches.start(
                client,
                IdLedger.class,
                client.resources(IdLedger.class),
                (ledger, exists) ->
                        mirror.putLedger(ledger.key(), exists ? Optional.of(ledger.stored()) : Optional.empty()));
        Watches.start(
                client,
                Lease.class,
                client.leases().inNamespace(operatorNamespace).withLabel(Leases.RESOURCE_LABEL),
                (lease, exists) -> mirror.putLease(
                        Leases.resource(lease),
                        Leases.workerId(lease),
                        exists ? Optional.of(Leases.stored(lease)) : Optional.empty()));
        Watches.start(
                client,
                ConfigMap.class,
                client.configMaps().inNamespace(operatorNamespace).withLabel(Leases.RESOURCE_LABEL),
                (object, exists) -> mirror.putMark(
                        Marks.resource(object), exists ? Marks.stored(object).value() : Optional.empty()));
        for (Kind kind : Kind.values()) {
            watchDeclarations(
                    client,
                    FirnResource.type(kind),
                    (object, exists) -> mirror.putDeclaration(
                            object.key(), kind, exists ? Optional.of(object.declaration(cluster)) : Optional.empty()));
        }
        return mirror;
    }

    private static <T extends FirnResource<?, ?>> void watchDeclarations(
            KubernetesClient client, Class<T> type, BiConsumer<T, Boolean> put) {
        Watches.start(client, type, client.resources(type).inAnyNamespace(), put);
    }
}
