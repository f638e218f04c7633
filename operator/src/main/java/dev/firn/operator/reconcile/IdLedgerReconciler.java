package dev.firn.operator.reconcile;

import dev.firn.core.Clock;
import dev.firn.core.ledger.History;
import dev.firn.core.ledger.LedgerKeeper;
import dev.firn.core.store.Ledger;
import dev.firn.crds.FirnResource;
import dev.firn.crds.IdGenerator;
import dev.firn.crds.IdLedger;
import dev.firn.crds.SegmentPool;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Keeps every ledger's heartbeat going, and stops its grants when its resource is deleted. */
@ControllerConfiguration(
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 1, timeUnit = TimeUnit.MINUTES))
@Singleton
public final class IdLedgerReconciler implements Reconciler<IdLedger> {
    /** Lets one replica's heartbeat reach the others' caches before they write their own. */
    private static final long JITTER_MS = 4_000;

    private final LedgerKeeper ledgers;

    IdLedgerReconciler(LedgerKeeper ledgers) {
        this.ledgers = ledgers;
    }

    @Override
    public List<EventSource<?, IdLedger>> prepareEventSources(EventSourceContext<IdLedger> context) {
        return List.of(deletions(IdGenerator.class, context), deletions(SegmentPool.class, context));
    }

    @Override
    public UpdateControl<IdLedger> reconcile(IdLedger cached, Context<IdLedger> context) {
        Ledger ledger = cached.stored().value();
        boolean declared = context.getSecondaryResource(
                        FirnResource.type(ledger.allocation().settings().kind()))
                .isPresent();
        long dueInMs = ledger.heartbeatMs() + History.HEARTBEAT_DUE_MS - Clock.SYSTEM.wallMs();
        if (dueInMs > 0 && declared == ledger.declared()) {
            return again(dueInMs);
        }
        return Attempt.orLater(cached.key(), () -> {
            ledgers.sync(cached.key());
            return again(History.HEARTBEAT_DUE_MS);
        });
    }

    private static UpdateControl<IdLedger> again(long afterMs) {
        return UpdateControl.<IdLedger>noUpdate()
                .rescheduleAfter(afterMs + ThreadLocalRandom.current().nextLong(JITTER_MS));
    }

    private static <T extends FirnResource<?, ?>> EventSource<T, IdLedger> deletions(
            Class<T> type, EventSourceContext<IdLedger> context) {
        return new InformerEventSource<>(
                InformerEventSourceConfiguration.from(type, IdLedger.class)
                        .withSecondaryToPrimaryMapper(
                                resource -> Set.of(new ResourceID(resource.key().ledgerName())))
                        .withOnAddFilter(resource -> false)
                        .withOnUpdateFilter((now, before) -> false)
                        .build(),
                context);
    }
}
