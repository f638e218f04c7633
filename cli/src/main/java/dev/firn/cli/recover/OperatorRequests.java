package dev.firn.cli.recover;

import dev.firn.cli.cluster.ClusterInventory;
import dev.firn.cli.common.UserException;
import dev.firn.crds.FirnResource;
import dev.firn.crds.IdLedger;
import dev.firn.crds.StatusCondition;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.RecoveryRequest;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Kind;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Sends a request to the operator by annotating a resource, and waits for the result. The operator stays the only one
 * that updates a ledger.
 */
public record OperatorRequests(KubernetesClient client) {
    /** This outlasts the operator's own wait for holders to check in after an outage. */
    private static final Duration OPERATOR_TIMEOUT = Duration.ofSeconds(100);

    private static final Duration POLL_INTERVAL = Duration.ofMillis(300);

    public void request(Kind kind, ResourceKey resource, RecoveryRequest request) {
        annotate(kind, resource, FirnResource.RECOVER, request.format());
    }

    public void annotate(Kind kind, ResourceKey resource, String name, String value) {
        FirnResource.at(client, kind, resource)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        client.getKubernetesSerialization()
                                .asJson(Map.of("metadata", Map.of("annotations", Map.of(name, value)))));
    }

    public Ledger awaitRecovery(ResourceKey resource) throws InterruptedException {
        return await(resource, ledger -> ledger.getSpec().doubt() == Ledger.RecoveryCause.None)
                .stored()
                .value();
    }

    public IdLedger await(ResourceKey resource, Predicate<IdLedger> done) throws InterruptedException {
        return poll(
                resource,
                () -> new ClusterInventory(client, Optional.empty())
                        .ledger(resource)
                        .filter(done));
    }

    /** Waits until the resource's status describes its current spec, and returns the resource. */
    FirnResource<?, ?> awaitStatus(Kind kind, ResourceKey resource) throws InterruptedException {
        return poll(resource, () -> {
            FirnResource<?, ?> object = FirnResource.at(client, kind, resource).get();
            if (object == null) {
                throw new UserException(
                        "there is no %s %s: apply it first, or check the name and -n".formatted(kind, resource));
            }
            return object.condition(StatusCondition.READY)
                    .filter(it -> Objects.equals(
                            it.observedGeneration(), object.getMetadata().getGeneration()))
                    .map(current -> object);
        });
    }

    private static <T> T poll(ResourceKey resource, Supplier<Optional<T>> probe) throws InterruptedException {
        long deadlineMs = Clock.SYSTEM.monotonicMs() + OPERATOR_TIMEOUT.toMillis();
        while (Clock.SYSTEM.monotonicMs() < deadlineMs) {
            Optional<T> found = probe.get();
            if (found.isPresent()) {
                return found.get();
            }
            Thread.sleep(POLL_INTERVAL.toMillis());
        }
        throw new UserException(
                "the operator has not acted on %s after %d s: check that it is running and that this machine's clock is right, then run this again"
                        .formatted(resource, OPERATOR_TIMEOUT.toSeconds()));
    }
}
