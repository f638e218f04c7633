package dev.firn.cli.dev;

import dev.firn.cli.common.UserException;
import dev.firn.granter.Granter;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.StoreException;
import dev.firn.issuer.transport.GrantTransport;
import dev.firn.manifests.Catalog;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Takes the operator's place for {@code firn dev}. It answers the sidecar's requests with the same granter that runs in
 * a cluster.
 */
final class LocalOperator implements GrantTransport {
    private final GranterFactory granters;
    private final Store store;
    private final Set<CompletableFuture<Reply>> unanswered = new HashSet<>();

    /** This future is incomplete during a reload, so that requests wait for the granter that follows it. */
    private CompletableFuture<Granter> granter;

    private LocalOperator(GranterFactory granters, Granter granter, Store store) {
        this.granters = granters;
        this.granter = CompletableFuture.completedFuture(granter);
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
        GranterFactory granters = new GranterFactory(store, checkpoints, sqlHosts, clock);
        GranterFactory.Staged staged = granters.stage(catalog, recoveryOptions);
        try {
            staged.commit();
            staged.plan().notices().forEach(notices);
            return new LocalOperator(granters, staged.granter(), store);
        } catch (StoreException failure) {
            throw new UserException(failure.getMessage());
        }
    }

    /**
     * Changes to other manifests. Nothing is granted until {@code rebind} has returned, since a name that moves
     * continues above what its earlier resource had been granted before the reload.
     *
     * @param rebind makes the sidecar serve the new names, above these floors
     * @throws UserException if nothing was changed, so that the earlier manifests are still served. After any other
     *     exception the folder may be half changed, and nothing is granted any more
     */
    void reload(Catalog catalog, Consumer<Map<ResourceKey, Long>> rebind, Consumer<String> notices) {
        CompletableFuture<Granter> next = new CompletableFuture<>();
        Granter earlier = pauseUntil(next);
        GranterFactory.Staged staged;
        try {
            staged = granters.stage(catalog, RecoveryOptions.NONE);
        } catch (UserException refused) {
            next.complete(earlier);
            throw refused;
        }
        try {
            staged.commit();
        } catch (UserException unwritable) {
            throw new IllegalStateException(unwritable.getMessage(), unwritable);
        }
        rebind.accept(staged.plan().floors());
        next.complete(staged.granter());
        staged.plan().notices().forEach(notices);
    }

    /** Makes new requests wait for the next granter, and returns the present one once it has answered the rest. */
    private Granter pauseUntil(CompletableFuture<Granter> next) {
        CompletableFuture<Granter> idle;
        synchronized (this) {
            idle = CompletableFuture.allOf(unanswered.toArray(CompletableFuture<?>[]::new))
                    .exceptionally(failure -> null)
                    .thenCombine(granter, (answered, present) -> present);
            granter = next;
        }
        return idle.join();
    }

    @Override
    public synchronized CompletableFuture<Reply> send(Request request) {
        if (!(request instanceof Request.OfHolder held)) {
            return CompletableFuture.completedFuture(Reason.UnknownName.because("The sidecar is told every name."));
        }
        // There is no pod UID, so the token alone identifies the holder.
        Holder.Pod pod = new Holder.Pod(held.resource().namespace(), "firn-dev", held.token());
        CompletableFuture<Reply> answer = granter.thenCompose(it -> it.handle(pod, held));
        unanswered.removeIf(CompletableFuture::isDone);
        unanswered.add(answer);
        return answer.thenApply(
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
}
