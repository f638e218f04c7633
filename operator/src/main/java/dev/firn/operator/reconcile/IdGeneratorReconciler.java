package dev.firn.operator.reconcile;

import dev.firn.crds.IdGenerator;
import dev.firn.crds.IdGeneratorStatus;
import dev.firn.crds.StatusCondition;
import dev.firn.operator.cache.CacheFeeder;
import dev.firn.operator.cache.ClusterCache;
import dev.firn.operator.kubernetes.EventRecorder;
import io.javaoperatorsdk.operator.processing.event.rate.RateLimited;
import jakarta.inject.Singleton;
import java.util.List;

/** Reconciles IdGenerators. Each new holder changes their status, so the rate limit merges a burst of pods. */
@RateLimited(maxReconciliations = 2, within = 2)
@Singleton
public final class IdGeneratorReconciler extends ResourceReconciler<IdGeneratorStatus, IdGenerator> {
    IdGeneratorReconciler(
            LedgerSynchronizer synchronizer, ClusterCache cache, CacheFeeder feeder, EventRecorder events) {
        super(synchronizer, cache, feeder, events);
    }

    @Override
    IdGenerator newResource() {
        return new IdGenerator();
    }

    @Override
    IdGeneratorStatus status(StatusBuilder builder, IdGenerator resource) {
        return builder.generatorStatus(resource);
    }

    @Override
    IdGeneratorStatus statusWithOnly(StatusCondition condition) {
        return new IdGeneratorStatus(List.of(condition), null, null);
    }
}
