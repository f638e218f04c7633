package dev.firn.operator.reconcile;

import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.StoreException;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.RefusedException;
import dev.firn.operator.kubernetes.Mirror;
import io.quarkus.runtime.Startup;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Keeps every ledger's heartbeat going, and stops its grants when its resource is deleted. */
@Startup
@Singleton
final class Heartbeats {
    private static final Logger LOG = Logger.getLogger(Heartbeats.class);
    private static final long SCAN_PERIOD_MS = 500;
    private static final long RETRY_MS = 5_000;
    private static final int THREADS = 8;

    /** Lets one replica's heartbeat reach the others' mirrors before they write their own. */
    private static final long JITTER_MS = 3_500;

    private final LedgerManager ledgers;
    private final Mirror mirror;
    private final long salt = new SecureRandom().nextLong();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final ExecutorService writers = Executors.newFixedThreadPool(THREADS);

    /** Monotonic times before which a ledger is left alone. So each has at most one task. */
    private final Map<ResourceKey, Long> restUntilMs = new ConcurrentHashMap<>();

    @SuppressWarnings("FutureReturnValueIgnored") // A scan only hands out work.
    Heartbeats(LedgerManager ledgers, Mirror mirror) {
        this.ledgers = ledgers;
        this.mirror = mirror;
        timer.scheduleWithFixedDelay(this::scan, 0, SCAN_PERIOD_MS, TimeUnit.MILLISECONDS);
    }

    @PreDestroy
    void stop() {
        timer.shutdownNow();
        writers.shutdownNow();
    }

    private void scan() {
        long monotonicMs = Clock.SYSTEM.monotonicMs();
        restUntilMs.values().removeIf(untilMs -> untilMs <= monotonicMs);
        mirror.ledgers().forEach((resource, stored) -> {
            Ledger ledger = stored.value();
            long nowMs = ledger.timeAt(Clock.SYSTEM.wallMs());
            long jitterMs = new SplittableRandom(salt + resource.hashCode() + ledger.heartbeatMs()).nextLong(JITTER_MS);
            if (ledger.declared() && mirror.declarations(resource).isEmpty()) {
                start(resource, () -> ledgers.sync(resource), RETRY_MS);
            } else if (ledger.isAfterOutage() || HeartbeatPolicy.CLUSTER.isAhead(ledger, nowMs)) {
                start(resource, () -> ledgers.sync(resource), RETRY_MS);
            } else if (HeartbeatPolicy.CLUSTER.isHeartbeatDue(ledger, nowMs - jitterMs)) {
                // A held ledger gets no heartbeat, and so stays due.
                start(
                        resource,
                        () -> ledgers.writeHeartbeat(resource),
                        ledger.recoveryCause() == Ledger.RecoveryCause.None
                                ? RETRY_MS
                                : HeartbeatPolicy.HEARTBEAT_DUE_MS);
            }
        });
    }

    private void start(ResourceKey resource, Runnable write, long restMs) {
        if (restUntilMs.putIfAbsent(resource, Long.MAX_VALUE) == null) {
            writers.execute(() -> {
                try {
                    write.run();
                } catch (StoreException | RefusedException failure) {
                    LOG.warnf("Will retry the heartbeat of %s: %s", resource, failure.getMessage());
                } finally {
                    restUntilMs.put(resource, Clock.SYSTEM.monotonicMs() + restMs);
                }
            });
        }
    }
}
