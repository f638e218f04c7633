package dev.firn.operator.metrics;

import dev.firn.granter.store.DatedLedger;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.PoolSettings;
import dev.firn.operator.cache.ClusterCache;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;

/**
 * Keeps one set of meters for each resource that grants or is held, and removes the set when the resource is deleted.
 * Every replica reports every resource. The gauges read the {@link ClusterCache} when they are scraped.
 */
@Singleton
public final class ResourceMetrics {
    private static final String RESOURCE_LABEL = "resource";

    private record MeterSet(Kind kind, List<Meter> meters) {}

    private final MeterRegistry registry;
    private final ClusterCache cache;
    private final Map<ResourceKey, MeterSet> registered = new HashMap<>();
    private final Map<ResourceKey, Long> recoveries = new ConcurrentHashMap<>();

    ResourceMetrics(MeterRegistry registry, ClusterCache cache) {
        this.registry = registry;
        this.cache = cache;
    }

    /** Begins to follow the cache. Call it once. */
    public void start() {
        cache.onChange(this::updateMeters);
        cache.resources().forEach(this::updateMeters);
    }

    /** Counts a recovery that this replica wrote. */
    public void recovered(ResourceKey resource) {
        recoveries.merge(resource, 1L, Long::sum);
    }

    private synchronized void updateMeters(ResourceKey resource) {
        Optional<Ledger> ledger = ledger(resource);
        boolean exists = cache.exists(resource);
        Optional<Kind> wanted = ledger.filter(it -> it.declared() || (it.isHeld() && exists))
                .map(it -> it.allocation().settings().kind());
        Optional<MeterSet> current = Optional.ofNullable(registered.get(resource));
        if (!wanted.equals(current.map(MeterSet::kind))) {
            current.ifPresent(set -> set.meters.forEach(registry::remove));
            registered.remove(resource);
            wanted.ifPresent(kind -> registered.put(resource, new MeterSet(kind, register(resource, kind))));
        }
        if (ledger.isEmpty() && !exists) {
            recoveries.remove(resource);
        }
    }

    private List<Meter> register(ResourceKey resource, Kind kind) {
        List<Meter> meters =
                new ArrayList<>(kind == Kind.IdGenerator ? generatorGauges(resource) : poolGauges(resource));
        meters.add(gauge(
                resource,
                "firn.held",
                "1 while it grants nothing until a person acts.",
                ledger -> ledger.isHeld() ? 1 : 0));
        meters.add(gauge(
                resource,
                "firn.heartbeat.age.seconds",
                "Time since its ledger's heartbeat.",
                ledger -> (nowMs(ledger) - ledger.heartbeatMs()) / 1e3));
        meters.add(FunctionCounter.builder("firn.recoveries", recoveries, counts -> counts.getOrDefault(resource, 0L))
                .description("Recoveries that this replica wrote.")
                .tag(RESOURCE_LABEL, resource.toString())
                .register(registry));
        return meters;
    }

    private List<Meter> generatorGauges(ResourceKey resource) {
        return List.of(
                gauge(
                        resource,
                        "firn.workers",
                        "The workerIds that this cluster may lease.",
                        ofGenerator((workers, nowMs) ->
                                workers.settings().ownWorkers().size())),
                gauge(
                        resource,
                        "firn.workers.leased",
                        "The workerIds that a pod holds.",
                        ofGenerator((workers, nowMs) -> workers.leased(cache.leases(resource), nowMs))),
                gauge(
                        resource,
                        "firn.layout.end.timestamp.seconds",
                        "When the layout is spent.",
                        ofGenerator((workers, nowMs) -> TimeUnit.MILLISECONDS.toSeconds(
                                workers.settings().layout().endMs()))));
    }

    private List<Meter> poolGauges(ResourceKey resource) {
        return List.of(
                gauge(
                        resource,
                        "firn.pool.used.ratio",
                        "The share of its IDs that is reserved.",
                        ofPool(RangeAllocation::usedShare)),
                gauge(
                        resource,
                        "firn.pool.max.ids.per.second",
                        "The rate that maxRate leaves this cluster, after random gaps.",
                        ofPool(ranges -> maxIdsPerSecond(ranges.settings()))));
    }

    /** A scrape that races with the ledger's deletion, or with a change of its kind, reads NaN. */
    private Meter gauge(ResourceKey resource, String name, String help, ToDoubleFunction<Ledger> value) {
        return Gauge.builder(
                        name, () -> ledger(resource).map(value::applyAsDouble).orElse(Double.NaN))
                .description(help)
                .tag(RESOURCE_LABEL, resource.toString())
                .register(registry);
    }

    private Optional<Ledger> ledger(ResourceKey resource) {
        return cache.ledger(resource).map(Stored::value);
    }

    private static ToDoubleFunction<Ledger> ofGenerator(ToDoubleBiFunction<WorkerAllocation, Long> value) {
        return ledger -> ledger.allocation() instanceof WorkerAllocation workers
                ? value.applyAsDouble(workers, nowMs(ledger))
                : Double.NaN;
    }

    private static ToDoubleFunction<Ledger> ofPool(ToDoubleFunction<RangeAllocation> value) {
        return ledger -> DatedLedger.present(ledger, nowMs(ledger)) instanceof RangeAllocation ranges
                ? value.applyAsDouble(ranges)
                : Double.NaN;
    }

    private static double maxIdsPerSecond(PoolSettings pool) {
        return (double) pool.maxRate() / pool.common().cluster().count() / (1 + pool.randomGaps() / 2.0);
    }

    private static long nowMs(Ledger ledger) {
        return ledger.timeAt(Clock.SYSTEM.wallMs());
    }
}
