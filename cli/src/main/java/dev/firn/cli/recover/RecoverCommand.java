package dev.firn.cli.recover;

import static java.util.Objects.requireNonNullElse;

import dev.firn.cli.UserException;
import dev.firn.core.Clock;
import dev.firn.core.ResourceKey;
import dev.firn.core.store.Ledger;
import dev.firn.core.store.Stored;
import dev.firn.crds.FirnResource;
import dev.firn.crds.IdLedger;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "recover",
        sortOptions = false,
        description = "Put a held IdGenerator or SegmentPool back in service, above every ID that it can have issued.")
public final class RecoverCommand implements Callable<Integer> {
    private static final Duration OPERATOR_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "The resource to recover.")
    private @Nullable String name;

    @Option(names = "--all", description = "Recover every held resource, in all namespaces unless -n is given.")
    private boolean all;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "Default: that of the kube context.")
    private @Nullable String namespace;

    @Option(names = "--context", paramLabel = "CONTEXT", description = "The kube context. Default: the current one.")
    private @Nullable String context;

    @Option(names = "--dry-run", description = "Show the safe floor, and change nothing.")
    private boolean dryRun;

    @Option(
            names = "--floor",
            paramLabel = "FLOOR",
            description =
                    "Use this instead of the safe floor: an ID for a pool, a time for a generator. It lowers nothing.")
    private @Nullable String floor;

    @Option(
            names = "--force",
            description = "Accept a pool's --floor below the safe one, or a floor that spends the pool.")
    private boolean force;

    @Override
    public Integer call() throws InterruptedException {
        if (all == (name != null) || (all && floor != null)) {
            throw new UserException("give either a NAME or --all; --floor needs a NAME");
        }
        try (KubernetesClient client = connect()) {
            List<RecoveryPlan> plans = ledgers(client).stream()
                    .filter(ledger -> ledger.getSpec().doubt() != Ledger.Doubt.None)
                    .flatMap(ledger -> plan(client, ledger).stream())
                    .toList();
            if (plans.isEmpty()) {
                System.out.println((all ? "Nothing is" : name + " is not") + " waiting for recovery.");
            }
            plans.forEach(plan -> System.out.println(plan.describe()));
            if (!dryRun) {
                recover(client, plans);
            }
            return 0;
        } catch (KubernetesClientException failure) {
            throw new UserException("the cluster refused or did not answer: " + failure.getMessage());
        }
    }

    /** Fabric8 would fall back to the current context, and so to another cluster, if the named one is missing. */
    private KubernetesClient connect() {
        Config config = Config.autoConfigure(context);
        if (context != null
                && config.getContexts().stream().noneMatch(it -> it.getName().equals(context))) {
            throw new UserException(
                    "--context is \"" + context + "\": give one that kubectl config get-contexts lists");
        }
        return new KubernetesClientBuilder()
                .withConfig(new ConfigBuilder(config)
                        .withRequestRetryBackoffLimit(2)
                        .build())
                .build();
    }

    private List<IdLedger> ledgers(KubernetesClient client) {
        if (name == null) {
            return client.resources(IdLedger.class).list().getItems().stream()
                    .filter(ledger ->
                            namespace == null || ledger.key().namespace().equals(namespace))
                    .toList();
        }
        String in = requireNonNullElse(namespace, requireNonNullElse(client.getNamespace(), "default"));
        IdLedger ledger =
                ResourceKey.isLabel(in) && ResourceKey.isLabel(name) ? ledger(client, new ResourceKey(in, name)) : null;
        if (ledger == null) {
            throw new UserException(
                    "%s/%s has no ledger: check the name and -n, and that the operator is running".formatted(in, name));
        }
        return List.of(ledger);
    }

    private Optional<RecoveryPlan> plan(KubernetesClient client, IdLedger object) {
        Stored<Ledger> ledger = object.stored();
        FirnResource<?, ?> declared = FirnResource.at(
                        client, ledger.value().allocation().settings().kind(), object.key())
                .get();
        if (declared == null) {
            System.out.println(object.key() + " is held, but is not declared. Apply it, then recover it.");
            return Optional.empty();
        }
        return Optional.of(RecoveryPlan.of(
                object.key(),
                ledger,
                declared.declaration(
                                ledger.value().allocation().settings().common().cluster())
                        .settings(),
                Optional.ofNullable(floor),
                force,
                Clock.SYSTEM.wallMs()));
    }

    private void recover(KubernetesClient client, List<RecoveryPlan> plans) throws InterruptedException {
        for (RecoveryPlan plan : plans) {
            if (plan.spendsThePool() && !force) {
                throw new UserException(
                        "the safe floor would spend %s, so nothing was changed. Raise its spec.max, or recover it first with --floor, or add --force."
                                .formatted(plan.resource()));
            }
        }
        for (RecoveryPlan plan : plans) {
            Map<String, String> annotations = Map.of(
                    FirnResource.RECOVER, plan.request(Clock.SYSTEM.wallMs()).format());
            FirnResource.at(client, plan.recovery().declared().kind(), plan.resource())
                    .patch(
                            PatchContext.of(PatchType.JSON_MERGE),
                            client.getKubernetesSerialization()
                                    .asJson(Map.of("metadata", Map.of("annotations", annotations))));
        }
        for (RecoveryPlan plan : plans) {
            awaitRecovery(client, plan.resource());
            System.out.println(plan.resource() + " recovered.");
        }
    }

    private static void awaitRecovery(KubernetesClient client, ResourceKey resource) throws InterruptedException {
        long deadlineMs = Clock.SYSTEM.monotonicMs() + OPERATOR_TIMEOUT.toMillis();
        while (Clock.SYSTEM.monotonicMs() < deadlineMs) {
            IdLedger ledger = ledger(client, resource);
            if (ledger != null && ledger.getSpec().doubt() == Ledger.Doubt.None) {
                return;
            }
            Thread.sleep(POLL_INTERVAL.toMillis());
        }
        throw new UserException(
                "%s is still held after %d s: check that the operator is running and, with --floor, that this machine's clock is right"
                        .formatted(resource, OPERATOR_TIMEOUT.toSeconds()));
    }

    private static @Nullable IdLedger ledger(KubernetesClient client, ResourceKey resource) {
        return client.resources(IdLedger.class).withName(resource.ledgerName()).get();
    }
}
