package dev.firn.operator.reconcile;

import dev.firn.core.ledger.LedgerKeeper;
import dev.firn.crds.SegmentPool;
import dev.firn.crds.SegmentPoolStatus;
import dev.firn.operator.kubernetes.Events;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.TimeUnit;

@ControllerConfiguration(
        generationAwareEventProcessing = false,
        informer = @Informer(onUpdateFilter = ResourceReconciler.DeclarationChanged.class),
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 2, timeUnit = TimeUnit.MINUTES))
@Singleton
public final class SegmentPoolReconciler extends ResourceReconciler<SegmentPoolStatus, SegmentPool> {
    SegmentPoolReconciler(LedgerKeeper ledgers, Events events) {
        super(SegmentPool::new, ledgers, events);
    }

    @Override
    public List<EventSource<?, SegmentPool>> prepareEventSources(EventSourceContext<SegmentPool> context) {
        return List.of(ledgerEvents(context));
    }

    @Override
    SegmentPoolStatus status(Report report, SegmentPool resource, Context<SegmentPool> context) {
        return report.poolStatus(resource);
    }
}
