package dev.firn.granter;

import static java.util.Objects.requireNonNull;

import dev.firn.granter.ledger.ControlPlaneClock;
import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.Secrets;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.StoreException;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Settings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Answers sidecars. Claims queue per resource, and those that wait together share their reads and writes. */
public final class Granter {
    private static final int MAX_BATCH = 128;
    private static final int MAX_QUEUED_PER_RESOURCE = 4_096;

    /**
     * Far below a sidecar's timeout. A claim that is served too late costs its writes and a new handshake, and one that is
     * refused in time costs neither.
     */
    private static final long MAX_QUEUE_WAIT_MS = 2_000;

    /** Each round either answers a claim or loses a race to another writer. */
    static final int MAX_ROUNDS = 8;

    /** The rest read past the cache, in case that is why these were lost. */
    private static final int CACHED_ROUNDS = 4;

    private final LedgerManager ledgers;
    private final WorkerGranter workers;
    private final RangeGranter ranges;
    private final Secrets secrets;
    private final ReceiptSigner receipts;
    private final Clock clock;
    private final Executor executor;

    /** A resource has an entry exactly while a task is draining it. */
    private final Map<ResourceKey, Deque<PendingRequest>> queues = new HashMap<>();

    /** The executor's threads block on the store. The random source is shared between them. */
    public Granter(
            Store store,
            LedgerManager ledgers,
            GrantSources sources,
            ControlPlaneClock controlPlaneClock,
            Clock clock,
            RandomGenerator random,
            Executor executor) {
        this.ledgers = ledgers;
        this.workers = new WorkerGranter(store, ledgers, sources.receipts(), controlPlaneClock, random);
        this.ranges = new RangeGranter(ledgers, sources.rows(), sources.receipts(), executor);
        this.receipts = sources.receipts();
        this.secrets = sources.secrets();
        this.clock = clock;
        this.executor = executor;
    }

    /** Completes exceptionally only on a bug. A caller that completes it withdraws its claim. */
    public CompletableFuture<Reply> handle(Holder.Pod pod, Request.OfHolder request) {
        Holder holder = new Holder(pod, request.token());
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        if (request instanceof Request.Release release) {
            executor.execute(() -> {
                try {
                    reply.complete(workers.release(holder, release));
                } catch (RuntimeException failure) {
                    fail(reply, failure);
                }
            });
        } else if (enqueue(new PendingRequest(holder, request, clock.monotonicMs(), reply))) {
            executor.execute(() -> drain(request.resource()));
        }
        return reply;
    }

    /** Returns whether the resource needs a task to drain it. */
    private synchronized boolean enqueue(PendingRequest claim) {
        ResourceKey resource = claim.request().resource();
        boolean idle = !queues.containsKey(resource);
        Deque<PendingRequest> queue = queues.computeIfAbsent(resource, key -> new ArrayDeque<>());
        if (queue.size() < MAX_QUEUED_PER_RESOURCE) {
            queue.add(claim);
        } else {
            claim.answer(overloaded(resource));
        }
        return idle;
    }

    private synchronized List<PendingRequest> takeBatch(ResourceKey resource) {
        Deque<PendingRequest> queue = requireNonNull(queues.get(resource));
        List<PendingRequest> batch = new ArrayList<>();
        while (batch.size() < MAX_BATCH && !queue.isEmpty()) {
            batch.add(queue.remove());
        }
        if (batch.isEmpty()) {
            queues.remove(resource);
        }
        return batch;
    }

    private void drain(ResourceKey resource) {
        List<PendingRequest> batch = takeBatch(resource);
        long nowMs = clock.monotonicMs();
        batch.stream()
                .filter(claim -> nowMs - claim.arrivedAtMonotonicMs() > MAX_QUEUE_WAIT_MS)
                .forEach(claim -> claim.answer(overloaded(resource)));
        if (!batch.isEmpty()) {
            serve(resource, batch, MAX_ROUNDS);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A round's failure goes to its claims.
    private void serve(ResourceKey resource, List<PendingRequest> batch, int roundsLeft) {
        if (roundsLeft == 0 || batch.stream().noneMatch(PendingRequest::isOpen)) {
            batch.forEach(claim -> claim.answer(LedgerManager.contended(resource)));
            // Behind the other resources' work, so that a busy one cannot keep a thread.
            executor.execute(() -> drain(resource));
            return;
        }
        CompletableFuture<Void> round;
        try {
            round = serveOnce(resource, batch, MAX_ROUNDS - roundsLeft < CACHED_ROUNDS);
        } catch (RuntimeException failure) {
            round = CompletableFuture.failedFuture(failure);
        }
        BiConsumer<@Nullable Void, @Nullable Throwable> next = (nothing, failure) -> {
            Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
            // After a lost race, whatever the round reserved is abandoned.
            if (cause != null && !(cause instanceof ConflictException)) {
                batch.forEach(claim -> fail(claim.reply(), cause));
            }
            serve(resource, batch, roundsLeft - 1);
        };
        round.whenComplete(next);
    }

    private CompletableFuture<Void> serveOnce(ResourceKey resource, List<PendingRequest> batch, boolean cached) {
        List<Mark> marks = batch.stream()
                .flatMap(claim -> receipts.verify(resource, claim.request().receipt()).stream())
                .toList();
        LedgerManager.Open open = ledgers.open(resource, marks);
        Settings settings = open.ledger().allocation().settings();
        PendingRequest.admit(batch, settings).stream()
                .filter(claim -> claim.request() instanceof Request.CheckIn)
                .forEach(claim -> claim.answer(new Reply.CheckedIn(receipts.notice(resource, open))));
        List<PendingRequest> claims =
                batch.stream().filter(PendingRequest::isOpen).toList();
        if (!claims.isEmpty()) {
            PublicForm form = PublicForms.resolve(resource, settings, secrets);
            if (settings.kind() == Kind.SegmentPool) {
                return ranges.serve(resource, open, form, claims);
            }
            workers.serve(resource, open, form, claims, cached);
        }
        return CompletableFuture.completedFuture(null);
    }

    private static void fail(CompletableFuture<Reply> reply, Throwable cause) {
        if (cause instanceof RefusedException refused) {
            reply.complete(refused.refusal());
        } else if (cause instanceof StoreException || cause instanceof ConflictException) {
            reply.complete(Reason.StoreUnavailable.because(
                    "The operator could not reserve IDs: " + cause.getMessage() + ". The sidecar will retry."));
        } else {
            reply.completeExceptionally(cause);
        }
    }

    private static Refusal overloaded(ResourceKey resource) {
        return Reason.Overloaded.because("Too many pods are waiting for " + resource + ". The sidecar will retry.");
    }
}
