package dev.firn.operator.reconcile;

import dev.firn.core.ResourceKey;
import dev.firn.core.ledger.LedgerKeeper;
import dev.firn.core.ledger.Situation;
import dev.firn.core.settings.Kind;
import dev.firn.core.store.Ledger;
import dev.firn.core.store.RangeAllocation;
import dev.firn.crds.FirnResource;
import dev.firn.crds.FirnStatus;
import dev.firn.crds.IdLedger;
import dev.firn.crds.StatusCondition;
import dev.firn.operator.kubernetes.Events;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.filter.OnUpdateFilter;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/** Syncs a resource's ledger, then reports on it. There is no finalizer: nothing is ever cleaned up. */
abstract class ResourceReconciler<StatusT extends FirnStatus, ResourceT extends FirnResource<?, StatusT>>
        implements Reconciler<ResourceT> {
    /** How old the counts in a status may get. Changes of state are reported at once. */
    private static final Duration REFRESH = Duration.ofMinutes(1);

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
    private final LedgerKeeper ledgers;
    private final Events events;

    ResourceReconciler(Supplier<ResourceT> blank, LedgerKeeper ledgers, Events events) {
        this.blank = blank;
        this.ledgers = ledgers;
        this.events = events;
    }

    abstract StatusT status(Report report, ResourceT resource, Context<ResourceT> context);

    @Override
    public UpdateControl<ResourceT> reconcile(ResourceT resource, Context<ResourceT> context) {
        return Attempt.orLater(resource.key(), () -> {
            Situation situation = ledgers.sync(resource.key());
            StatusT status = status(new Report(situation, Kind.valueOf(resource.getKind())), resource, context);
            if (situation.owner().isEmpty() || status.equals(resource.getStatus())) {
                return UpdateControl.<ResourceT>noUpdate().rescheduleAfter(REFRESH);
            }
            ResourceT patch = blank.get();
            patch.getMetadata().setNamespace(resource.getMetadata().getNamespace());
            patch.getMetadata().setName(resource.getMetadata().getName());
            patch.setStatus(status);
            Report.conditionsOf(patch).forEach(condition -> announce(resource, condition));
            return UpdateControl.patchStatus(patch).rescheduleAfter(REFRESH);
        });
    }

    /** Wakes the resource when its ledger is held, released, spent or deleted, but not at each grant. */
    EventSource<IdLedger, ResourceT> ledgerEvents(EventSourceContext<ResourceT> context) {
        return new InformerEventSource<>(
                InformerEventSourceConfiguration.from(IdLedger.class, context.getPrimaryResourceClass())
                        .withSecondaryToPrimaryMapper(ledger -> Set.of(id(ledger.key())))
                        .withOnUpdateFilter((now, before) -> !standing(now).equals(standing(before)))
                        .build(),
                context);
    }

    static ResourceID id(ResourceKey resource) {
        return new ResourceID(resource.name(), resource.namespace());
    }

    private static List<?> standing(IdLedger object) {
        Ledger ledger = object.stored().value();
        boolean spent = ledger.allocation() instanceof RangeAllocation ranges && ranges.left() == 0;
        return List.of(ledger.declared(), ledger.frozen(), ledger.doubt(), ledger.conflict(), spent);
    }

    private void announce(ResourceT resource, StatusCondition condition) {
        boolean isReady = condition.type().equals(StatusCondition.READY);
        boolean warning = isReady != condition.status().equals("True");
        boolean known = Report.conditionsOf(resource).stream()
                .anyMatch(was ->
                        was.type().equals(condition.type()) && was.reason().equals(condition.reason()));
        if (!known && (isReady || warning)) {
            events.changed(resource, condition, warning);
        }
    }
}
