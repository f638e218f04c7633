package dev.firn.operator.reconcile;

import dev.firn.crds.FirnResource;
import dev.firn.crds.FirnStatus;
import dev.firn.crds.StatusCondition;
import dev.firn.model.Clock;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.operator.cache.CacheFeeder;
import dev.firn.operator.cache.ClusterCache;
import dev.firn.operator.cache.UnreadableResources;
import dev.firn.operator.kubernetes.EventRecorder;
import dev.firn.operator.kubernetes.NonRetryingClient;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.RetryInfo;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.quarkiverse.operatorsdk.runtime.api.ConfigurableReconciler;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Brings a resource's ledger up to date, and then writes the resource's status. There is no finalizer, because a ledger
 * must outlive its resource.
 */
abstract class ResourceReconciler<StatusT extends FirnStatus, ResourceT extends FirnResource<?, StatusT>>
        implements Reconciler<ResourceT>, ConfigurableReconciler<ResourceT> {
    /** The counts in a status may get this old. Changes of state are reported at once. */
    private static final Duration REFRESH_INTERVAL = Duration.ofMinutes(1);

    /** This applies while a status depends on the time, or on a Secret or a database, which nothing watches. */
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(5);

    /** A failure reaches the status only if it outlasts this many retries, which take about 4 s. */
    private static final int RETRIES_BEFORE_ERROR_STATUS = 3;

    private final LedgerSynchronizer synchronizer;
    private final ClusterCache cache;
    private final CacheFeeder feeder;
    private final EventRecorder events;

    ResourceReconciler(LedgerSynchronizer synchronizer, ClusterCache cache, CacheFeeder feeder, EventRecorder events) {
        this.synchronizer = synchronizer;
        this.cache = cache;
        this.feeder = feeder;
        this.events = events;
    }

    abstract ResourceT newResource();

    abstract StatusT status(StatusBuilder builder, ResourceT resource);

    /** Returns a status with this one condition and no counts. */
    abstract StatusT statusWithOnly(StatusCondition condition);

    @Override
    public void updateConfigurationFrom(ControllerConfigurationOverrider<ResourceT> controller) {
        feeder.feedDeclarations(controller
                .withGenerationAware(false)
                .withOnUpdateFilter(ResourceReconciler::specOrAnnotationsChanged)
                .withRetry(RetryPolicy.untilSuccess()));
    }

    @Override
    public List<EventSource<?, ResourceT>> prepareEventSources(EventSourceContext<ResourceT> context) {
        return List.of(CacheEventSource.of(
                cache, resource -> true, resource -> new ResourceID(resource.name(), resource.namespace())));
    }

    @Override
    public UpdateControl<ResourceT> reconcile(ResourceT resource, Context<ResourceT> context)
            throws InterruptedException {
        cache.awaitLoaded();
        Optional<Refusal> unreadable = UnreadableResources.problem(resource);
        if (unreadable.isPresent()) {
            return update(notReadyPatch(resource, unreadable.get()), REFRESH_INTERVAL);
        }
        StatusBuilder builder = synchronizer.synchronize(resource);
        boolean deleted = builder.snapshot().owner().isEmpty();
        return update(
                deleted ? Optional.empty() : statusPatch(resource, status(builder, resource)),
                builder.needsPolling() ? POLL_INTERVAL : REFRESH_INTERVAL);
    }

    /**
     * Reports a failure that a person must fix, such as a policy that forbids the ledger's writes. An outage is not
     * reported, since the status could not be written either. Nor is a fault of this replica alone, such as a skewed
     * clock, since another replica would overwrite the report. The SDK retries in every case.
     */
    @Override
    public ErrorStatusUpdateControl<ResourceT> updateErrorStatus(
            ResourceT resource, Context<ResourceT> context, Exception failure) {
        RetryPolicy.log(
                resource.getMetadata().getNamespace() + "/"
                        + resource.getMetadata().getName(),
                failure);
        int retries = context.getRetryInfo().map(RetryInfo::getAttemptCount).orElse(0);
        if (retries < RETRIES_BEFORE_ERROR_STATUS || !NonRetryingClient.isRejection(failure)) {
            return ErrorStatusUpdateControl.noStatusUpdate();
        }
        Refusal problem = Reason.StoreUnavailable.because(
                "The API server rejects the operator's request for %s. Check the operator's RBAC, and any quota or admission policy that applies."
                        .formatted(failure.getMessage()));
        return notReadyPatch(resource, problem)
                .map(ErrorStatusUpdateControl::patchStatus)
                .orElseGet(ErrorStatusUpdateControl::noStatusUpdate);
    }

    /** Status updates are ignored. Otherwise two replicas would keep waking each other. */
    private static boolean specOrAnnotationsChanged(HasMetadata now, HasMetadata before) {
        return !Objects.equals(
                        now.getMetadata().getGeneration(), before.getMetadata().getGeneration())
                || !now.getMetadata()
                        .getAnnotations()
                        .equals(before.getMetadata().getAnnotations());
    }

    private UpdateControl<ResourceT> update(Optional<ResourceT> patch, Duration nextLook) {
        return patch.map(UpdateControl::patchStatus)
                .orElseGet(UpdateControl::noUpdate)
                .rescheduleAfter(nextLook);
    }

    private Optional<ResourceT> notReadyPatch(ResourceT resource, Refusal problem) {
        return statusPatch(resource, statusWithOnly(StatusBuilder.notReady(resource, problem, Clock.SYSTEM.wallMs())));
    }

    /** Builds the object for a server-side apply, and records the Events for it. It is empty if nothing has changed. */
    private Optional<ResourceT> statusPatch(ResourceT resource, StatusT status) {
        if (status.equals(resource.getStatus())) {
            return Optional.empty();
        }
        ResourceT patch = newResource();
        patch.getMetadata().setNamespace(resource.getMetadata().getNamespace());
        patch.getMetadata().setName(resource.getMetadata().getName());
        patch.setStatus(status);
        patch.conditions().forEach(condition -> recordIfReasonChanged(resource, condition));
        return Optional.of(patch);
    }

    private void recordIfReasonChanged(ResourceT resource, StatusCondition condition) {
        boolean isReady = condition.type().equals(StatusCondition.READY);
        boolean warning = isReady != condition.status().equals("True");
        boolean known = resource.condition(condition.type())
                .filter(was -> was.reason().equals(condition.reason()))
                .isPresent();
        if (!known && (isReady || warning)) {
            events.changed(resource, condition, warning);
        }
    }
}
