package dev.firn.cli.recover;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.cli.cluster.ClusterInventory;
import dev.firn.cli.cluster.ClusterOptions;
import dev.firn.cli.common.UserException;
import dev.firn.crds.FirnResource;
import dev.firn.crds.IdLedger;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Stored;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Settings;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Scanner;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "recover",
        description = "Put a held IdGenerator or SegmentPool back in service, above every ID that it can have issued.")
public final class RecoverCommand implements Callable<Integer> {
    @Mixin
    private final TargetOptions targets = new TargetOptions();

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

    @Option(
            names = {"-y", "--yes"},
            description = "Go ahead without asking, even where the safe floor skips much of a pool.")
    private boolean yes;

    @Mixin
    private final FloorWaitOption floorWait = new FloorWaitOption();

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Override
    public Integer call() throws InterruptedException {
        Optional<String> name = targets.name("--floor", floor);
        try (KubernetesClient client = cluster.open()) {
            List<RecoveryPlan> plans = ledgers(client, name).stream()
                    .filter(ledger -> ledger.getSpec().doubt() != Ledger.RecoveryCause.None
                            && !ledger.stored().value().isAfterOutage())
                    .flatMap(ledger -> plan(client, ledger).stream())
                    .toList();
            if (plans.isEmpty()) {
                System.out.println(name.map(it -> it + " is not").orElse("Nothing is") + " waiting for recovery.");
            }
            plans.forEach(plan -> System.out.println(plan.describe()));
            if (!dryRun) {
                recover(new OperatorRequests(client), plans);
            }
            return 0;
        }
    }

    private Collection<IdLedger> ledgers(KubernetesClient client, Optional<String> name) {
        ClusterInventory inventory = new ClusterInventory(client, cluster.givenNamespace());
        if (name.isEmpty()) {
            return inventory.ledgers().values();
        }
        ResourceKey resource = cluster.resource(client, name.get());
        return List.of(inventory
                .ledger(resource)
                .orElseThrow(() -> new UserException(
                        resource + " has no ledger: check the name and -n, and that the operator is running")));
    }

    private Optional<RecoveryPlan> plan(KubernetesClient client, IdLedger object) {
        Stored<Ledger> ledger = object.stored();
        Settings own = ledger.value().allocation().settings();
        FirnResource<?, ?> declared =
                FirnResource.at(client, own.kind(), object.key()).get();
        if (declared == null) {
            System.out.println(object.key() + " is held, but is not declared. Apply it, then recover it.");
            return Optional.empty();
        }
        return Optional.of(RecoveryPlan.of(
                object.key(),
                ledger,
                declared.declaration(own.common().cluster()).validSpec(),
                Optional.ofNullable(floor),
                force,
                Clock.SYSTEM.wallMs()));
    }

    private void recover(OperatorRequests operator, List<RecoveryPlan> plans) throws InterruptedException {
        for (RecoveryPlan plan : plans) {
            if (plan.spendsThePool() && !force) {
                throw new UserException(
                        "the safe floor would spend %s, so nothing was changed. Raise its spec.max, or recover it first with --floor, or add --force."
                                .formatted(plan.resource()));
            }
        }
        if (!yes && !force && plans.stream().anyMatch(RecoveryPlan::isCostly) && !userConfirms()) {
            throw new UserException("nothing was changed. Choose a --floor, or add --yes to accept the safe one.");
        }
        plans.forEach(plan -> operator.request(
                plan.recovery().declared().kind(), plan.resource(), plan.request(Clock.SYSTEM.wallMs())));
        List<Ledger> recovered = new ArrayList<>();
        for (RecoveryPlan plan : plans) {
            Ledger ledger = operator.awaitRecovery(plan.resource());
            recovered.add(ledger);
            System.out.println(plan.resource()
                    + (ledger.isUnconfirmed() ? " recovered, and now waits for firn start." : " recovered."));
        }
        // Running pods drop their ranges after any recovery that was asked for. The command waits for that only if the
        // user chose the floor, since they then know of IDs in use that the pods may still hold.
        if (floor != null) {
            floorWait.await(recovered);
        }
    }

    /** Asks the user to confirm. The end of the input counts as no. */
    private static boolean userConfirms() {
        System.out.print("Skipped IDs never come back. Skip them? [y/N] ");
        System.out.flush();
        Scanner input = new Scanner(System.in, UTF_8);
        return input.hasNextLine() && input.nextLine().strip().matches("(?i)y|yes");
    }
}
