package dev.firn.cli.dev;

import dev.firn.cli.UserException;
import dev.firn.core.Clock;
import dev.firn.core.ResourceKey;
import dev.firn.core.grant.Granter;
import dev.firn.core.grant.Sources;
import dev.firn.core.ledger.History;
import dev.firn.core.ledger.LedgerKeeper;
import dev.firn.core.ledger.Situation;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.Refusal;
import dev.firn.core.protocol.Reply;
import dev.firn.core.protocol.Request;
import dev.firn.core.settings.Settings;
import dev.firn.core.store.Declaration;
import dev.firn.core.store.Declarations;
import dev.firn.core.store.Holder;
import dev.firn.core.store.Store;
import dev.firn.core.store.StoreException;
import dev.firn.sidecar.OperatorLink;
import dev.firn.sql.JdbcRows;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Grants to the sidecar in this process, by the same rules as in a cluster. */
final class LocalOperator implements OperatorLink {
    private final Granter granter;

    private LocalOperator(Granter granter) {
        this.granter = granter;
    }

    /** Throws {@link UserException}, with the folder unchanged, if a manifest does not fit its ledger. */
    static LocalOperator start(FileStore store, Catalog catalog, List<String> sqlHosts, Clock clock) {
        List<Manifest.Resource> manifests = catalog.resources();
        Sources sources = new Sources(catalog, new JdbcRows(sqlHosts, "Name it with --sql-host.", catalog));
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
            SteadyClock time = new SteadyClock(clock, latestMs);
            Declarations declarations = new FixedDeclarations(manifests);
            manifests.forEach(manifest -> check(manifest, store, declarations, time.nowMs()));

            LedgerKeeper ledgers =
                    new LedgerKeeper(store, declarations, time, History.LOCAL, (resource, before, after) -> {});
            manifests.forEach(manifest -> ledgers.sync(manifest.key()));
            return new LocalOperator(new Granter(
                    store, ledgers, sources, time, clock, new Random(), Executors.newSingleThreadExecutor()));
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
        // There is no pod, so the token alone is the holder.
        return granter.handle(new Holder.Pod(held.resource().namespace(), "firn-dev", held.token()), held);
    }

    private static void check(Manifest.Resource manifest, Store store, Declarations declarations, long nowMs) {
        ResourceKey resource = manifest.key();
        Situation situation = new Situation(
                resource,
                store.ledger(resource),
                declarations.read(resource),
                OptionalLong.empty(),
                false,
                nowMs,
                History.LOCAL);
        situation
                .specProblem()
                .map(Refusal::detail)
                .or(() -> situation.conflict().map(conflict -> conflict + ", or start afresh with another --dir"))
                .ifPresent(problem -> {
                    throw new UserException(manifest.location() + ": " + problem);
                });
    }

    /** The manifests. Their stamps last only as long as the process. */
    private static final class FixedDeclarations implements Declarations {
        private final Map<ResourceKey, Settings> settings;
        private final Map<ResourceKey, String> stamps = new ConcurrentHashMap<>();

        FixedDeclarations(List<Manifest.Resource> manifests) {
            this.settings =
                    manifests.stream().collect(Collectors.toMap(Manifest.Resource::key, Manifest.Resource::settings));
        }

        @Override
        public List<Declaration> read(ResourceKey resource) {
            return Stream.ofNullable(settings.get(resource))
                    .map(it -> new Declaration(
                            it.kind(),
                            "",
                            0,
                            new Declaration.Valid(it),
                            Optional.ofNullable(stamps.get(resource)),
                            Optional.empty()))
                    .toList();
        }

        @Override
        public void stamp(ResourceKey resource, Declaration read, String ledgerUid) {
            stamps.put(resource, ledgerUid);
        }
    }
}
