package dev.firn.operator.reconcile;

import dev.firn.core.ledger.LedgerKeeper;
import dev.firn.crds.IdGenerator;
import dev.firn.crds.IdGeneratorStatus;
import dev.firn.crds.Leases;
import dev.firn.operator.OperatorConfig;
import dev.firn.operator.kubernetes.Events;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.processing.event.rate.RateLimited;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;

@ControllerConfiguration(
        generationAwareEventProcessing = false,
        informer = @Informer(onUpdateFilter = ResourceReconciler.DeclarationChanged.class),
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 2, timeUnit = TimeUnit.MINUTES))
@RateLimited(maxReconciliations = 2, within = 2)
@Singleton
public final class IdGeneratorReconciler extends ResourceReconciler<IdGeneratorStatus, IdGenerator> {
    private final String namespace;

    IdGeneratorReconciler(LedgerKeeper ledgers, Events events, OperatorConfig config) {
        super(IdGenerator::new, ledgers, events);
        this.namespace = config.namespace();
    }

    @Override
    public List<EventSource<?, IdGenerator>> prepareEventSources(EventSourceContext<IdGenerator> context) {
        InformerEventSource<Lease, IdGenerator> holders = new InformerEventSource<>(
                InformerEventSourceConfiguration.from(Lease.class, IdGenerator.class)
                        .withNamespaces(Set.of(namespace))
                        .withLabelSelector(Leases.NAMESPACE_LABEL + "," + Leases.RESOURCE_LABEL)
                        .withSecondaryToPrimaryMapper(lease -> Set.of(id(Leases.resource(lease))))
                        .withOnUpdateFilter((now, before) -> !Objects.equals(
                                now.getSpec().getHolderIdentity(),
                                before.getSpec().getHolderIdentity()))
                        .build(),
                context);
        return List.of(ledgerEvents(context), holders);
    }

    @Override
    IdGeneratorStatus status(Report report, IdGenerator resource, Context<IdGenerator> context) {
        return report.generatorStatus(
                resource,
                context.getSecondaryResourcesAsStream(Lease.class)
                        .map(Leases::stored)
                        .toList());
    }
}
