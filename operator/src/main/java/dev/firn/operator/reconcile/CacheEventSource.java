package dev.firn.operator.reconcile;

import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.operator.cache.ClusterCache;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;

/** Wakes a controller's objects when the {@link ClusterCache} changes, and when the wall clock steps. */
final class CacheEventSource<P extends HasMetadata> extends AbstractEventSource<Void, P> {
    private static final long CLOCK_CHECK_PERIOD_SECONDS = 1;

    private final ClusterCache cache;
    private final Function<ResourceKey, ResourceID> toPrimary;
    private final ClockStepDetector clockSteps = new ClockStepDetector(Clock.SYSTEM);
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    /** Of the resources that the cache reports as changed, only those that pass the filter are woken. */
    static <P extends HasMetadata> CacheEventSource<P> of(
            ClusterCache cache, Predicate<ResourceKey> filter, Function<ResourceKey, ResourceID> toPrimary) {
        CacheEventSource<P> source = new CacheEventSource<>(cache, toPrimary);
        cache.onChange(resource -> {
            if (filter.test(resource)) {
                source.wake(resource);
            }
        });
        return source;
    }

    private CacheEventSource(ClusterCache cache, Function<ResourceKey, ResourceID> toPrimary) {
        super(Void.class);
        this.cache = cache;
        this.toPrimary = toPrimary;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The task only queues events.
    public void start() {
        super.start();
        timer.scheduleWithFixedDelay(this::wakeAllIfClockStepped, 0, CLOCK_CHECK_PERIOD_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public void stop() {
        timer.shutdownNow();
        super.stop();
    }

    @Override
    public Set<Void> getSecondaryResources(P primary) {
        return Set.of();
    }

    /** The SDK reschedules by the wall clock, so a step back would delay every heartbeat by the size of the step. */
    private void wakeAllIfClockStepped() {
        if (clockSteps.hasStepped()) {
            cache.resources().forEach(this::wake);
        }
    }

    private void wake(ResourceKey resource) {
        if (isRunning()) {
            getEventHandler().handleEvent(new Event(toPrimary.apply(resource)));
        }
    }
}
