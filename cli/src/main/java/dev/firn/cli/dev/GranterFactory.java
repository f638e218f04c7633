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
import dev.firn.granter.store.StoreException;
import dev.firn.manifests.Catalog;
import dev.firn.manifests.LocalClusterContext;
import dev.firn.manifests.Manifest;
import dev.firn.manifests.ManifestDeclarations;
import dev.firn.model.Clock;
import dev.firn.model.protocol.Refusal;
import dev.firn.sql.JdbcRows;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Checks a set of manifests against the folder, and builds the granter that serves them. */
final class GranterFactory {
    /** The only holder is in this process, so the key that signs its receipts need not be secret. */
    private static final ReceiptSigner RECEIPTS = new ReceiptSigner(() -> "firn dev".getBytes(UTF_8));

    /** A granter that may be used once its plan is committed. */
    record Staged(Granter granter, StartupRecovery recovery, StartupRecovery.Plan plan) {
        void commit() {
            recovery.commit(plan);
        }
    }

    private final Executor executor = Executors.newSingleThreadExecutor();
    private final FileStore store;
    private final SealedCheckpoints checkpoints;
    private final List<String> sqlHosts;
    private final Clock clock;
    private final ForwardOnlyClock time;

    GranterFactory(FileStore store, SealedCheckpoints checkpoints, List<String> sqlHosts, Clock clock) {
        this.store = store;
        this.checkpoints = checkpoints;
        this.sqlHosts = sqlHosts;
        this.clock = clock;
        this.time = new ForwardOnlyClock(clock);
    }

    /**
     * Stages all that the manifests change. Nothing may be granted meanwhile.
     *
     * @throws UserException with the folder unchanged, if a manifest does not fit its ledger or a recovery needs the
     *     user's consent
     */
    Staged stage(Catalog catalog, RecoveryOptions recoveryOptions) {
        try {
            return tryToStage(catalog, recoveryOptions);
        } catch (RuntimeException failure) {
            store.rollBack();
            throw failure instanceof StoreException ? new UserException(failure.getMessage()) : failure;
        }
    }

    private Staged tryToStage(Catalog catalog, RecoveryOptions recoveryOptions) {
        List<Manifest.Resource> manifests = catalog.resources();
        GrantSources sources =
                new GrantSources(catalog, new JdbcRows(sqlHosts, "Name it with --sql-host.", catalog), RECEIPTS);
        for (Manifest.Resource manifest : manifests) {
            sources.problem(manifest.key(), manifest.settings()).ifPresent(problem -> {
                throw new UserException(manifest.location() + ": " + problem.detail());
            });
        }
        long latestMs = manifests.stream()
                .flatMap(manifest -> store.ledger(manifest.key()).stream())
                .mapToLong(ledger -> ledger.value().heartbeatMs())
                .max()
                .orElse(0);
        time.advanceTo(latestMs);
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

        StartupRecovery recovery = new StartupRecovery(store, checkpoints, declarations, ledgers, sources.rows(), time);
        return new Staged(
                new Granter(store, ledgers, sources, time, clock, new Random(), executor),
                recovery,
                recovery.stage(catalog, recoveryOptions));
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
