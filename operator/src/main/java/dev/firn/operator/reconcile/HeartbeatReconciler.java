package dev.firn.operator.reconcile;

import dev.firn.crds.IdLedger;
import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Stored;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.operator.cache.CacheFeeder;
import dev.firn.operator.cache.ClusterCache;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Ignore;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * Writes each ledger's heartbeat, and stops its grants when its resource is deleted. The ledger is the primary resource
 * here, because it outlives its resource and still needs heartbeats then.
 */
@Ignore // HeartbeatOperator registers this reconciler, so Quarkus must not.
@ControllerConfiguration(name = "heartbeats", generationAwareEventProcessing = false)
final class HeartbeatReconciler implements Reconciler<IdLedger> {
    private final LedgerManager ledgers;
    private final ClusterCache cache;
    private final CacheFeeder feeder;
    private final Runnable onAttempt;
    private final long jitterSeed = new SecureRandom().nextLong();

    /** {@code onAttempt} runs at the end of every reconciliation, whether or not it failed. */
    HeartbeatReconciler(LedgerManager ledgers, ClusterCache cache, CacheFeeder feeder, Runnable onAttempt) {
        this.ledgers = ledgers;
        this.cache = cache;
        this.feeder = feeder;
        this.onAttempt = onAttempt;
    }

    @Override
    public List<EventSource<?, IdLedger>> prepareEventSources(EventSourceContext<IdLedger> context) {
        List<EventSource<?, IdLedger>> sources = new ArrayList<>(feeder.secondaryInformers(context));
        sources.add(CacheEventSource.of(
                cache, resource -> !cache.exists(resource), resource -> new ResourceID(resource.ledgerName())));
        return sources;
    }

    @Override
    public UpdateControl<IdLedger> reconcile(IdLedger object, Context<IdLedger> context) throws InterruptedException {
        try {
            cache.awaitLoaded();
            long nextLookMs = key(object).map(this::maintain).orElse(HeartbeatPolicy.HEARTBEAT_DUE_MS);
            return UpdateControl.<IdLedger>noUpdate().rescheduleAfter(nextLookMs);
        } finally {
            onAttempt.run();
        }
    }

    @Override
    public ErrorStatusUpdateControl<IdLedger> updateErrorStatus(
            IdLedger object, Context<IdLedger> context, Exception failure) {
        RetryPolicy.log("the heartbeat of " + object.getMetadata().getName(), failure);
        return ErrorStatusUpdateControl.noStatusUpdate();
    }

    /** Returns the delay until the ledger needs another look. A ledger that is malformed or just deleted is skipped. */
    private long maintain(ResourceKey resource) {
        Ledger ledger = cache.ledger(resource).map(Stored::value).orElse(null);
        if (ledger == null) {
            return HeartbeatPolicy.HEARTBEAT_DUE_MS;
        }
        // The jitter stays the same until the heartbeat moves, however often the ledger is reconciled.
        long jitterMs = new SplittableRandom(jitterSeed + resource.hashCode() + ledger.heartbeatMs())
                .nextLong(HeartbeatPlan.MAX_JITTER_MS);
        HeartbeatPlan plan = HeartbeatPlan.of(ledger, cache.exists(resource), Clock.SYSTEM.wallMs(), jitterMs);
        switch (plan.action()) {
            case Beat -> ledgers.writeHeartbeat(resource);
            case Sync -> ledgers.sync(resource);
            case Wait -> {}
        }
        return plan.nextLookMs();
    }

    /** The key is empty for a ledger whose name Firn would never have given it. */
    private static Optional<ResourceKey> key(IdLedger object) {
        try {
            return Optional.of(object.key());
        } catch (IllegalArgumentException foreign) {
            return Optional.empty();
        }
    }
}
