package dev.firn.operator.reconcile;

import dev.firn.granter.ledger.LedgerManager;
import dev.firn.operator.cache.CacheFeeder;
import dev.firn.operator.cache.ClusterCache;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.RuntimeInfo;
import io.javaoperatorsdk.operator.api.config.InformerStoppedHandler;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Runs the {@link HeartbeatReconciler} in a second instance of the SDK's {@link Operator}.
 *
 * <p>All controllers of one instance share one queue and one thread pool. There, a heartbeat could wait behind
 * thousands of new resources or behind a slow database, and a late heartbeat looks like a restore and causes a
 * recovery.
 */
@Singleton
public final class HeartbeatOperator {
    private static final int THREADS = 8;

    private final Operator operator;
    private final AtomicLong attempts = new AtomicLong();

    HeartbeatOperator(
            KubernetesClient client,
            LedgerManager ledgers,
            ClusterCache cache,
            CacheFeeder feeder,
            InformerStoppedHandler stoppedHandler) {
        operator = new Operator(settings -> settings.withKubernetesClient(client)
                .withCloseClientOnStop(false)
                .withExecutorService(Executors.newFixedThreadPool(THREADS))
                .withReconciliationTerminationTimeout(Duration.ZERO)
                .withStopOnInformerErrorDuringStartup(false)
                .withInformerStoppedHandler(stoppedHandler));
        operator.register(
                new HeartbeatReconciler(ledgers, cache, feeder, attempts::incrementAndGet),
                controller -> feeder.feedLedgers(controller.withRetry(RetryPolicy.untilSuccess())));
    }

    /** Returns once its informers have listed their objects, or have tried for the SDK's limit of two minutes. */
    public void start() {
        operator.start();
    }

    public void stop() {
        operator.stop();
    }

    public RuntimeInfo runtimeInfo() {
        return operator.getRuntimeInfo();
    }

    /** Counts the reconciliations of ledgers that have ended, including those that failed. */
    public long attempts() {
        return attempts.get();
    }
}
