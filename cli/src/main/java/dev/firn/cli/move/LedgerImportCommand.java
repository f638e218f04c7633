package dev.firn.cli.move;

import static java.util.Objects.requireNonNull;

import dev.firn.cli.cluster.Connection;
import dev.firn.cli.cluster.Inventory;
import dev.firn.cli.recover.FloorWait;
import dev.firn.cli.recover.Recoverer;
import dev.firn.crds.FirnResource;
import dev.firn.crds.IdLedger;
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
    private final FloorWait floorWait = new FloorWait();

    @Mixin
    private final Connection connection = new Connection();

    @Override
    public Integer call() throws InterruptedException {
        Map<ResourceKey, Stored<Ledger>> exported = new LinkedHashMap<>(LedgerFile.read(file));
        connection
                .givenNamespace()
                .ifPresent(only ->
                        exported.keySet().removeIf(key -> !key.namespace().equals(only)));
        try (KubernetesClient client = connection.open()) {
            Map<ResourceKey, IdLedger> present = new Inventory(client, Optional.empty()).ledgers();
            List<Move> moves = new ArrayList<>();
            exported.forEach((resource, old) -> moves.add(Move.plan(
                    resource,
                    old,
                    Optional.ofNullable(present.get(resource))
                            .map(it -> it.stored().value()),
                    Clock.SYSTEM.wallMs())));
            List<Ledger> inUse = new ArrayList<>();
            for (Move move : moves) {
                if (!dryRun && move instanceof Move.Copy copy) {
                    client.resource(IdLedger.of(copy.resource(), copy.ledger())).create();
                } else if (!dryRun && move instanceof Move.Raise raise) {
                    IdLedger before = requireNonNull(present.get(raise.resource()));
                    Ledger raised = raise(new Recoverer(client), raise, before);
                    if (before.getSpec().frozen()) {
                        inUse.add(raised);
                    }
                }
                System.out.println(move.describe() + (dryRun ? " (dry run)" : ""));
            }
            floorWait.await(inUse);
        }
        return 0;
    }

    /** Another ledger's stamp makes the operator hold the resource, and only a held one can be recovered. */
    private static Ledger raise(Recoverer recoverer, Move.Raise raise, IdLedger present) throws InterruptedException {
        String uid = present.getMetadata().getUid();
        recoverer.annotate(raise.kind(), raise.resource(), FirnResource.STAMP, "imported-" + raise.oldUid());
        IdLedger held = recoverer.await(
                raise.resource(),
                ledger -> ledger.getSpec().doubt() != Ledger.RecoveryCause.None
                        && uid.equals(FirnResource.at(recoverer.client(), raise.kind(), raise.resource())
                                .require()
                                .getMetadata()
                                .getAnnotations()
                                .get(FirnResource.STAMP)));
        long reached = held.stored().value().allocation().highWaterMark();
        OptionalLong floor = raise.floor().stream()
                .map(it -> raise.kind() == Kind.SegmentPool ? Math.max(it, reached) : it)
                .findAny();
        recoverer.request(raise.kind(), raise.resource(), new RecoveryRequest(uid, Clock.SYSTEM.wallMs(), floor));
        return recoverer.awaitRecovery(raise.resource());
    }
}
