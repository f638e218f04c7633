package dev.firn.operator.reconcile;

import dev.firn.crds.SegmentPool;
import dev.firn.crds.SegmentPoolStatus;
import dev.firn.crds.StatusCondition;
import dev.firn.operator.cache.CacheFeeder;
import dev.firn.operator.cache.ClusterCache;
import dev.firn.operator.kubernetes.EventRecorder;
import jakarta.inject.Singleton;
import java.util.List;

/** Reconciles SegmentPools. */
@Singleton
public final class SegmentPoolReconciler extends ResourceReconciler<SegmentPoolStatus, SegmentPool> {
    SegmentPoolReconciler(
            LedgerSynchronizer synchronizer, ClusterCache cache, CacheFeeder feeder, EventRecorder events) {
        super(synchronizer, cache, feeder, events);
    }

    @Override
    SegmentPool newResource() {
        return new SegmentPool();
    }

    @Override
    SegmentPoolStatus status(StatusBuilder builder, SegmentPool resource) {
        return builder.poolStatus(resource);
    }

    @Override
    SegmentPoolStatus statusWithOnly(StatusCondition condition) {
        return new SegmentPoolStatus(List.of(condition), null, null);
    }
}
