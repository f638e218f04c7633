package dev.firn.operator.reconcile;

import dev.firn.crds.IdGenerator;
import dev.firn.crds.IdGeneratorStatus;
import dev.firn.operator.kubernetes.Events;
import dev.firn.operator.kubernetes.Mirror;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.processing.event.rate.RateLimited;
import jakarta.inject.Singleton;
import java.util.concurrent.TimeUnit;

@ControllerConfiguration(
        generationAwareEventProcessing = false,
        informer = @Informer(onUpdateFilter = ResourceReconciler.DeclarationChanged.class),
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 2, timeUnit = TimeUnit.MINUTES))
@RateLimited(maxReconciliations = 2, within = 2)
@Singleton
public final class IdGeneratorReconciler extends ResourceReconciler<IdGeneratorStatus, IdGenerator> {
    IdGeneratorReconciler(Surveyor surveyor, Mirror mirror, Events events) {
        super(IdGenerator::new, Report::generatorStatus, surveyor, mirror, events);
    }
}
