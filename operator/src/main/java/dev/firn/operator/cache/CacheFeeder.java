package dev.firn.operator.cache;

import dev.firn.crds.FirnResource;
import dev.firn.crds.IdLedger;
import dev.firn.crds.Leases;
import dev.firn.crds.Marks;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Stored;
import dev.firn.model.settings.Kind;
import dev.firn.operator.config.OperatorConfig;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import io.fabric8.kubernetes.client.informers.cache.ReducedStateItemStore;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Configures the Operator SDK's informers, one for each kind, so that they fill the caches. */
@Singleton
public final class CacheFeeder {
    private static final long LIST_PAGE_SIZE = 500;

    private final KubernetesClient client;
    private final ClusterCache cache;
    private final ContainerBoundsCache bounds;
    private final OperatorConfig config;

    CacheFeeder(KubernetesClient client, ClusterCache cache, ContainerBoundsCache bounds, OperatorConfig config) {
        this.client = client;
        this.cache = cache;
        this.bounds = bounds;
        this.config = config;
    }

    /** Feeds the cache from a controller of IdGenerators or SegmentPools. Its reconciler needs the whole objects. */
    public <T extends FirnResource<?, ?>> void feedDeclarations(ControllerConfigurationOverrider<T> controller) {
        ItemStore<T> store = new ForwardingItemStore<>(
                new BasicItemStore<T>(Cache::metaNamespaceKeyFunc),
                (object, exists) -> cache.putDeclaration(
                        object.key(),
                        Kind.valueOf(object.getKind()),
                        exists ? Optional.of(declaration(object)) : Optional.empty()));
        controller.withItemStore(store).withInformerListLimit(LIST_PAGE_SIZE);
    }

    /** Feeds the cache from the controller of IdLedgers. Its reconciler is given only each ledger's name. */
    public void feedLedgers(ControllerConfigurationOverrider<IdLedger> controller) {
        ItemStore<IdLedger> store = namesOnlyStore(
                IdLedger.class,
                (ledger, exists) ->
                        cache.putLedger(ledger.key(), exists ? Optional.of(read(ledger)) : Optional.empty()));
        controller.withItemStore(store).withInformerListLimit(LIST_PAGE_SIZE);
    }

    /** Returns the informers of the kinds that no controller reconciles. Register them with exactly one controller. */
    public <P extends HasMetadata> List<EventSource<?, P>> secondaryInformers(EventSourceContext<P> context) {
        var leases = informer(
                context,
                Lease.class,
                (lease, exists) -> cache.putLease(
                        Leases.resource(lease),
                        Leases.workerId(lease),
                        exists ? Optional.of(Leases.stored(lease)) : Optional.empty()));
        var marks = informer(
                context,
                ConfigMap.class,
                (object, exists) -> cache.putMark(
                        Marks.resource(object), exists ? Marks.stored(object).value() : Optional.empty()));
        Stream.of(leases, marks)
                .forEach(it -> it.withNamespaces(config.namespace()).withLabelSelector(Leases.RESOURCE_LABEL));
        var ranges = informer(
                context,
                LimitRange.class,
                (range, exists) ->
                        bounds.put(range, exists ? Optional.of(ContainerBounds.of(range)) : Optional.empty()));
        var quotas = informer(
                context,
                ResourceQuota.class,
                (quota, exists) ->
                        bounds.put(quota, exists ? Optional.of(ContainerBounds.of(quota)) : Optional.empty()));
        return List.of(
                new InformerEventSource<>(leases.build(), context),
                new InformerEventSource<>(marks.build(), context),
                new InformerEventSource<>(ranges.withWatchAllNamespaces().build(), context),
                new InformerEventSource<>(quotas.withWatchAllNamespaces().build(), context));
    }

    /**
     * The informer maps its objects to no primary resource. One Lease may concern either kind of resource, so the cache
     * decides which reconcilers to wake.
     */
    private <T extends HasMetadata> InformerEventSourceConfiguration.Builder<T> informer(
            EventSourceContext<?> context, Class<T> type, ForwardingItemStore.Listener<T> listener) {
        return InformerEventSourceConfiguration.from(type, context.getPrimaryResourceClass())
                .withName(type.getSimpleName())
                .withItemStore(namesOnlyStore(type, listener))
                .withInformerListLimit(LIST_PAGE_SIZE)
                .withSecondaryToPrimaryMapper(object -> Set.of())
                .withPrimaryToSecondaryMapper(primary -> Set.of());
    }

    /**
     * The caches keep a compact form of each object, so the informer need not keep a second, larger one. It keeps the
     * UID too, because the SDK puts that in its logging context and Quarkus rejects a null there.
     */
    private <T extends HasMetadata> ItemStore<T> namesOnlyStore(
            Class<T> type, ForwardingItemStore.Listener<T> listener) {
        return new ForwardingItemStore<>(
                new ReducedStateItemStore<>(
                        ReducedStateItemStore.NAME_KEY_STATE,
                        type,
                        client.getKubernetesSerialization(),
                        "metadata.uid"),
                listener);
    }

    private Declaration declaration(FirnResource<?, ?> object) {
        Declaration declaration = object.declaration(config.cluster());
        return UnreadableResources.problem(object)
                .map(problem -> declaration.withSpec(new Declaration.Invalid(problem)))
                .orElse(declaration);
    }

    private static Stored<Ledger> read(IdLedger ledger) {
        UnreadableResources.problem(ledger).ifPresent(problem -> {
            throw new IllegalArgumentException(problem.detail());
        });
        return ledger.stored();
    }
}
