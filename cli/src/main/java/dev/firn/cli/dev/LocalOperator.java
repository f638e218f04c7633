package dev.firn.cli.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.cli.common.UserException;
import dev.firn.granter.GrantSources;
import dev.firn.granter.Granter;
import dev.firn.granter.ReceiptSigner;
import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.ledger.LedgerSnapshot;
import dev.firn.granter.ledger.RewindDetector;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.StoreException;
import dev.firn.issuer.transport.GrantTransport;
import dev.firn.manifests.Catalog;
import dev.firn.manifests.LocalClusterContext;
import dev.firn.manifests.Manifest;
import dev.firn.manifests.ManifestDeclarations;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.sql.JdbcRows;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/**
 * Takes the operator's place for {@code firn dev}. It answers the sidecar's requests with the same granter that runs in
 * a cluster.
 */
final class LocalOperator implements GrantTransport {
    /** The only holder is in this process, so the key that signs its receipts need not be secret. */
    private static final ReceiptSigner RECEIPTS = new ReceiptSigner(() -> "firn dev".getBytes(UTF_8));

    private final Granter granter;
    private final Store store;

    private LocalOperator(Granter granter, Store store) {
        this.granter = granter;
        this.store = store;
    }

    /**
     * Checks the manifests, recovers the ledgers that may have lost history, and empties the checkpoints that are
     * unsafe to resume.
     *
     * @param notices receives a message for each recovery
     * @throws UserException with the folder unchanged, if a manifest does not fit its ledger or a recovery needs the
     *     user's consent
     */
    static LocalOperator start(
            FileStore store,
            SealedCheckpoints checkpoints,
            Catalog catalog,
            List<String> sqlHosts,
            RecoveryOptions recoveryOptions,
            Clock clock,
            Consumer<String> notices) {
        List<Manifest.Resource> manifests = catalog.resources();
        GrantSources sources =
                new GrantSources(catalog, new JdbcRows(sqlHosts, "Name it with --sql-host.", catalog), RECEIPTS);
        for (Manifest.Resource manifest : manifests) {
            sources.problem(manifest.key(), manifest.settings()).ifPresent(problem -> {
                throw new UserException(manifest.location() + ": " + problem.detail());
            });
        }
        try {
            long latestMs = manifests.stream()
                    .flatMap(manifest -> store.ledger(manifest.key()).stream())
                    .mapToLong(ledger -> ledger.value().heartbeatMs())
                    .max()
                    .orElse(0);
            ForwardOnlyClock time = new ForwardOnlyClock(clock, latestMs);
            ManifestDeclarations declarations = new ManifestDeclarations(manifests);
            LedgerManager ledgers = new LedgerManager(
                    store,
                    declarations,
                    LocalClusterContext.of(store, store.resources()),
                    time,
                    HeartbeatPolicy.LOCAL,
                    new RewindDetector(Map.of()),
                    (resource, before, after) -> {});
            manifests.forEach(manifest -> check(manifest, ledgers.readSnapshot(manifest.key())));

            new StartupRecovery(store, checkpoints, declarations, ledgers, sources.rows(), time)
                    .open(catalog, recoveryOptions)
                    .forEach(notices);
            return new LocalOperator(
                    new Granter(
                            store, ledgers, sources, time, clock, new Random(), Executors.newSingleThreadExecutor()),
                    store);
        } catch (StoreException failure) {
            throw new UserException(failure.getMessage());
        }
    }

    @Override
    public CompletableFuture<Reply> send(Request request) {
        if (!(request instanceof Request.OfHolder held)) {
            return CompletableFuture.completedFuture(
                    Reason.UnknownName.because("The sidecar has known every name from the start."));
        }
        // There is no pod UID, so the token alone identifies the holder.
        return granter.handle(new Holder.Pod(held.resource().namespace(), "firn-dev", held.token()), held)
                .thenApply(
                        reply -> reply instanceof Refusal refusal ? withLocalRemedy(refusal, held.resource()) : reply);
    }

    /**
     * Rewords the refusal of a held ledger. The usual remedy is {@code firn recover}, which works only on a cluster.
     */
    private Refusal withLocalRemedy(Refusal refusal, ResourceKey resource) {
        try {
            return store.ledger(resource)
                    .filter(it -> it.value().recoveryCause() != Ledger.RecoveryCause.None)
                    .map(held -> new Refusal(
                            refusal.reason(),
                            resource
                                    + " is held: its ledger was deleted or restored, so it may not show every ID issued. Restart firn dev, which recovers it or says how.",
                            refusal.retryAfterMs()))
                    .orElse(refusal);
        } catch (StoreException unreadable) {
            return refusal;
        }
    }

    private static void check(Manifest.Resource manifest, LedgerSnapshot snapshot) {
        snapshot.specProblem()
                .map(Refusal::detail)
                .or(() -> snapshot.conflict()
                        .filter(conflict -> snapshot.rowToClose().isEmpty())
                        .map(conflict -> conflict + ", or start afresh with another --dir"))
                .ifPresent(problem -> {
                    throw new UserException(manifest.location() + ": " + problem);
                });
    }
}
