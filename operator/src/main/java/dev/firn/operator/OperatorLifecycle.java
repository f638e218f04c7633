package dev.firn.operator;

import dev.firn.operator.cache.ClusterCache;
import dev.firn.operator.health.InformerCheck;
import dev.firn.operator.metrics.ResourceMetrics;
import dev.firn.operator.reconcile.HeartbeatOperator;
import dev.firn.operator.server.HttpsServers;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.util.List;
import org.eclipse.microprofile.health.Readiness;

/**
 * Starts a replica in order: informers, then reconcilers, then the HTTPS ports. Quarkus opens the port for probes last,
 * so no probe passes before the replica can serve.
 */
@Singleton
final class OperatorLifecycle {
    private final HeartbeatOperator heartbeats;
    private final InformerCheck informers;
    private final ClusterCache cache;
    private final ResourceMetrics metrics;
    private final HttpsServers servers;

    OperatorLifecycle(
            HeartbeatOperator heartbeats,
            @Readiness InformerCheck informers,
            ClusterCache cache,
            ResourceMetrics metrics,
            HttpsServers servers) {
        this.heartbeats = heartbeats;
        this.informers = informers;
        this.cache = cache;
        this.metrics = metrics;
        this.servers = servers;
    }

    /** The priority puts this after Quarkus has started the controllers of IdGenerators and SegmentPools. */
    void start(@Observes @Priority(Interceptor.Priority.PLATFORM_AFTER) StartupEvent event) {
        heartbeats.start();
        List<String> unsynced = informers.unhealthySources();
        if (!unsynced.isEmpty()) {
            throw new IllegalStateException("These informers could not list their objects: " + unsynced);
        }
        cache.markLoaded();
        metrics.start();
        servers.start();
    }

    /** The priority puts this before Quarkus closes the client that the informers use. */
    void stop(@Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE) ShutdownEvent event) {
        heartbeats.stop();
    }
}
