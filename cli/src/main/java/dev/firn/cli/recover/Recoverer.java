package dev.firn.cli.recover;

import dev.firn.cli.UserException;
import dev.firn.cli.cluster.Inventory;
import dev.firn.core.Clock;
import dev.firn.core.ResourceKey;
import dev.firn.core.settings.Kind;
import dev.firn.core.store.Ledger;
import dev.firn.core.store.RecoveryRequest;
import dev.firn.crds.FirnResource;
import dev.firn.crds.IdLedger;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Asks the operator, which stays a ledger's only writer, and waits for it. */
public record Recoverer(KubernetesClient client) {
    private static final Duration OPERATOR_TIMEOUT = Duration.ofSeconds(60);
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

    public void awaitRecovery(ResourceKey resource) throws InterruptedException {
        await(resource, ledger -> ledger.getSpec().doubt() == Ledger.Doubt.None);
    }

    public IdLedger await(ResourceKey resource, Predicate<IdLedger> done) throws InterruptedException {
        long deadlineMs = Clock.SYSTEM.monotonicMs() + OPERATOR_TIMEOUT.toMillis();
        while (Clock.SYSTEM.monotonicMs() < deadlineMs) {
            Optional<IdLedger> ledger =
                    new Inventory(client, Optional.empty()).ledger(resource).filter(done);
            if (ledger.isPresent()) {
                return ledger.get();
            }
            Thread.sleep(POLL_INTERVAL.toMillis());
        }
        throw new UserException(
                "the operator has not acted on %s after %d s: check that it is running and that this machine's clock is right, then run this again"
                        .formatted(resource, OPERATOR_TIMEOUT.toSeconds()));
    }
}
