package dev.firn.operator.reconcile;

import dev.firn.crds.SegmentPool;
import dev.firn.crds.SegmentPoolStatus;
import dev.firn.operator.kubernetes.Events;
import dev.firn.operator.kubernetes.Mirror;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import jakarta.inject.Singleton;
import java.util.concurrent.TimeUnit;

@ControllerConfiguration(
        generationAwareEventProcessing = false,
        informer = @Informer(onUpdateFilter = ResourceReconciler.DeclarationChanged.class),
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 2, timeUnit = TimeUnit.MINUTES))
@Singleton
public final class SegmentPoolReconciler extends ResourceReconciler<SegmentPoolStatus, SegmentPool> {
    SegmentPoolReconciler(Surveyor surveyor, Mirror mirror, Events events) {
        super(SegmentPool::new, Report::poolStatus, surveyor, mirror, events);
    }
}
