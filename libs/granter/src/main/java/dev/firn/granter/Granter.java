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
import dev.firn.model.settings.Ordering;
import dev.firn.model.settings.PoolSettings;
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

/**
 * Answers holders' requests. Requests queue per resource, and those that wait together are served as one batch, which
 * shares its reads and writes. A batch is served in rounds: a round that loses a compare-and-swap to another replica is
 * repeated.
 */
public final class Granter {
    private static final int MAX_BATCH = 128;
    private static final int MAX_QUEUED_PER_RESOURCE = 4_096;

    /**
     * A request that has queued this long is refused. That is far below a sidecar's timeout, since a request that is
     * served too late wastes its writes and costs a new TLS handshake.
     */
    private static final long MAX_QUEUE_WAIT_MS = 2_000;

    /** The most rounds for one batch. Each round either answers a request or loses a race to another writer. */
    static final int MAX_ROUNDS = 8;

    /** The first rounds may use cached Leases. Later ones do not, in case a stale cache lost those races. */
    private static final int CACHED_ROUNDS = 4;

    private final LedgerManager ledgers;
    private final WorkerGranter workers;
    private final RangeGranter ranges;
    private final OrderedGranter ordered;
    private final DatedGranter dated;
    private final Secrets secrets;
    private final ReceiptSigner receipts;
    private final Clock clock;
    private final Executor executor;

    /** A resource has an entry exactly while a task is draining it. */
    private final Map<ResourceKey, Deque<PendingRequest>> queues = new HashMap<>();

    /**
     * Creates a granter whose work runs on the executor, where it blocks on the store. The executor's threads share the
     * random source.
     */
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
        this.ordered = new OrderedGranter(ledgers, sources.receipts(), random);
        this.dated = new DatedGranter(ledgers, sources.receipts());
        this.receipts = sources.receipts();
        this.secrets = sources.secrets();
        this.clock = clock;
        this.executor = executor;
    }

    /**
     * Queues the request. The result is a grant or a refusal, and completes exceptionally only on a bug. A caller that
     * stops waiting withdraws the request by completing the result itself.
     */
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
    private synchronized boolean enqueue(PendingRequest pending) {
        ResourceKey resource = pending.request().resource();
        boolean idle = !queues.containsKey(resource);
        Deque<PendingRequest> queue = queues.computeIfAbsent(resource, key -> new ArrayDeque<>());
        if (queue.size() < MAX_QUEUED_PER_RESOURCE) {
            queue.add(pending);
        } else {
            pending.answer(overloaded(resource));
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
                .filter(pending -> nowMs - pending.arrivedAtMonotonicMs() > MAX_QUEUE_WAIT_MS)
                .forEach(pending -> pending.answer(overloaded(resource)));
        if (!batch.isEmpty()) {
            serve(resource, batch, MAX_ROUNDS);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A round's failure goes to its requests.
    private void serve(ResourceKey resource, List<PendingRequest> batch, int roundsLeft) {
        if (roundsLeft == 0 || batch.stream().noneMatch(PendingRequest::isOpen)) {
            batch.forEach(pending -> pending.answer(LedgerManager.contended(resource)));
            // The next batch queues behind other resources' work, so that a busy resource cannot keep a thread.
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
            // After a lost race, whatever the round reserved is abandoned, and its requests stay open.
            if (cause != null && !(cause instanceof ConflictException)) {
                batch.forEach(pending -> fail(pending.reply(), cause));
            }
            serve(resource, batch, roundsLeft - 1);
        };
        round.whenComplete(next);
    }

    private CompletableFuture<Void> serveOnce(ResourceKey resource, List<PendingRequest> batch, boolean cached) {
        List<Mark> marks = batch.stream()
                .flatMap(pending -> receipts.verify(resource, pending.request().receipt()).stream())
                .toList();
        LedgerManager.OpenLedger open = ledgers.open(resource, marks);
        Settings settings = open.ledger().allocation().settings();
        List<PendingRequest> admitted = PendingRequest.admit(batch, settings);
        if (!admitted.isEmpty() && settings instanceof PoolSettings pool) {
            if (pool.ordering() == Ordering.Global) {
                ordered.serve(resource, open, PublicForms.resolve(resource, settings, secrets), admitted);
                return CompletableFuture.completedFuture(null);
            }
            if (pool.period().isPresent()) {
                dated.serve(resource, open, PublicForms.resolve(resource, settings, secrets), admitted);
                return CompletableFuture.completedFuture(null);
            }
        }
        for (PendingRequest pending : admitted) {
            if (pending.request() instanceof Request.CheckIn) {
                pending.answer(new Reply.CheckedIn(receipts.notice(resource, open)));
            } else if (pending.request() instanceof Request.OrderedRelease) {
                pending.answer(new Reply.Released());
            }
        }
        List<PendingRequest> requests =
                batch.stream().filter(PendingRequest::isOpen).toList();
        if (!requests.isEmpty()) {
            PublicForm form = PublicForms.resolve(resource, settings, secrets);
            if (settings.kind() == Kind.SegmentPool) {
                return ranges.serve(resource, open, form, requests);
            }
            workers.serve(resource, open, form, requests, cached);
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
