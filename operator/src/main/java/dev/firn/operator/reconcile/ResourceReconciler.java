package dev.firn.operator.reconcile;

import dev.firn.crds.FirnResource;
import dev.firn.crds.FirnStatus;
import dev.firn.crds.StatusCondition;
import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.StoreException;
import dev.firn.model.protocol.RefusedException;
import dev.firn.operator.kubernetes.Events;
import dev.firn.operator.kubernetes.Mirror;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.filter.OnUpdateFilter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Syncs a resource's ledger, then reports on it. There is no finalizer: nothing is ever cleaned up. */
abstract class ResourceReconciler<StatusT extends FirnStatus, ResourceT extends FirnResource<?, StatusT>>
        implements Reconciler<ResourceT> {
    /** How old the counts in a status may get. Changes of state are reported at once. */
    private static final Duration REFRESH = Duration.ofMinutes(1);

    /** The SDK would give up after a few tries, but an outage may last any time. Nothing watches Secrets either. */
    private static final Duration RETRY = Duration.ofSeconds(5);

    /** Time for the replica that won a race to finish, after which there is only the status to write. */
    private static final Duration RETRY_AFTER_RACE = Duration.ofSeconds(1);

    private static final Logger LOG = Logger.getLogger(ResourceReconciler.class);

    /** Ignores a resource's own status updates, on which two replicas would chase each other. */
    public static final class DeclarationChanged implements OnUpdateFilter<HasMetadata> {
        @Override
        public boolean accept(HasMetadata now, HasMetadata before) {
            return !Objects.equals(
                            now.getMetadata().getGeneration(),
                            before.getMetadata().getGeneration())
                    || !now.getMetadata()
                            .getAnnotations()
                            .equals(before.getMetadata().getAnnotations());
        }
    }

    private final Supplier<ResourceT> blank;
    private final BiFunction<Report, ResourceT, StatusT> statusOf;
    private final Surveyor surveyor;
    private final Mirror mirror;
    private final Events events;

    ResourceReconciler(
            Supplier<ResourceT> blank,
            BiFunction<Report, ResourceT, StatusT> statusOf,
            Surveyor surveyor,
            Mirror mirror,
            Events events) {
        this.blank = blank;
        this.statusOf = statusOf;
        this.surveyor = surveyor;
        this.mirror = mirror;
        this.events = events;
    }

    @Override
    public List<EventSource<?, ResourceT>> prepareEventSources(EventSourceContext<ResourceT> context) {
        return List.of(MirrorEvents.of(mirror));
    }

    @Override
    public UpdateControl<ResourceT> reconcile(ResourceT resource, Context<ResourceT> context) {
        try {
            Report report = surveyor.survey(resource);
            return publish(resource, report).rescheduleAfter(report.isPassing() ? RETRY : REFRESH);
        } catch (ConflictException lostRace) {
            return UpdateControl.<ResourceT>noUpdate().rescheduleAfter(RETRY_AFTER_RACE);
        } catch (StoreException | RefusedException failure) {
            LOG.warnf("Will retry %s: %s", resource.key(), failure.getMessage());
            return UpdateControl.<ResourceT>noUpdate().rescheduleAfter(RETRY);
        }
    }

    private UpdateControl<ResourceT> publish(ResourceT resource, Report report) {
        StatusT status = statusOf.apply(report, resource);
        if (report.snapshot().owner().isEmpty() || status.equals(resource.getStatus())) {
            return UpdateControl.noUpdate();
        }
        ResourceT patch = blank.get();
        patch.getMetadata().setNamespace(resource.getMetadata().getNamespace());
        patch.getMetadata().setName(resource.getMetadata().getName());
        patch.setStatus(status);
        patch.conditions().forEach(condition -> announce(resource, condition));
        return UpdateControl.patchStatus(patch);
    }

    private void announce(ResourceT resource, StatusCondition condition) {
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
