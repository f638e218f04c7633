package dev.firn.cli.ledger;

import static java.util.Objects.requireNonNull;

import dev.firn.cli.cluster.ClusterInventory;
import dev.firn.cli.cluster.ClusterOptions;
import dev.firn.cli.recover.FloorWaitOption;
import dev.firn.cli.recover.OperatorRequests;
import dev.firn.crds.FirnResource;
import dev.firn.crds.IdLedger;
import dev.firn.granter.store.DatedLedger;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.RecoveryRequest;
import dev.firn.granter.store.Stored;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Kind;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description =
                "Raise this cluster's ledgers above an export. Stop the old cluster's operator first. It lowers nothing.")
final class LedgerImportCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "What firn ledger export printed.")
    private Path file = Path.of("");

    @Option(names = "--dry-run", description = "Say what would happen, and change nothing.")
    private boolean dryRun;

    @Mixin
    private final FloorWaitOption floorWait = new FloorWaitOption();

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Override
    public Integer call() throws InterruptedException {
        Map<ResourceKey, Stored<Ledger>> exported = new LinkedHashMap<>(LedgerFile.read(file));
        cluster.givenNamespace()
                .ifPresent(only ->
                        exported.keySet().removeIf(key -> !key.namespace().equals(only)));
        try (KubernetesClient client = cluster.open()) {
            Map<ResourceKey, IdLedger> present = new ClusterInventory(client, Optional.empty()).ledgers();
            List<ImportStep> steps = new ArrayList<>();
            exported.forEach((resource, old) -> steps.add(ImportStep.plan(
                    resource,
                    old,
                    Optional.ofNullable(present.get(resource))
                            .map(it -> it.stored().value()),
                    Clock.SYSTEM.wallMs())));
            List<Ledger> inUse = new ArrayList<>();
            for (ImportStep step : steps) {
                if (!dryRun && step instanceof ImportStep.Copy copy) {
                    client.resource(IdLedger.of(copy.resource(), copy.ledger())).create();
                } else if (!dryRun && step instanceof ImportStep.Raise raise) {
                    IdLedger before = requireNonNull(present.get(raise.resource()));
                    Ledger raised = raise(new OperatorRequests(client), raise, before);
                    if (before.getSpec().frozen()) {
                        inUse.add(raised);
                    }
                }
                System.out.println(step.describe() + (dryRun ? " (dry run)" : ""));
            }
            floorWait.await(inUse);
        }
        return 0;
    }

    /**
     * Raises a ledger through a recovery. Only a held resource can be recovered, so this first stamps the resource with
     * another ledger's UID, which makes the operator hold it.
     */
    private static Ledger raise(OperatorRequests operator, ImportStep.Raise raise, IdLedger present)
            throws InterruptedException {
        String uid = present.getMetadata().getUid();
        operator.annotate(raise.kind(), raise.resource(), FirnResource.STAMP, "imported-" + raise.oldUid());
        IdLedger held = operator.await(
                raise.resource(),
                ledger -> ledger.getSpec().doubt() != Ledger.RecoveryCause.None
                        && uid.equals(FirnResource.at(operator.client(), raise.kind(), raise.resource())
                                .require()
                                .getMetadata()
                                .getAnnotations()
                                .get(FirnResource.STAMP)));
        Ledger ledger = held.stored().value();
        long reached = DatedLedger.present(ledger, ledger.heartbeatMs()).highWaterMark();
        OptionalLong floor = raise.floor().stream()
                .map(it -> raise.kind() == Kind.SegmentPool ? Math.max(it, reached) : it)
                .findAny();
        operator.request(raise.kind(), raise.resource(), new RecoveryRequest(uid, Clock.SYSTEM.wallMs(), floor));
        return operator.awaitRecovery(raise.resource());
    }
}
