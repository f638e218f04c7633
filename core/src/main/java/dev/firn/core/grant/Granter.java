package dev.firn.core.grant;

import static java.util.Objects.requireNonNull;

import dev.firn.core.Clock;
import dev.firn.core.ResourceKey;
import dev.firn.core.ledger.ControlPlaneClock;
import dev.firn.core.ledger.LedgerKeeper;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.Refusal;
import dev.firn.core.protocol.RefusedException;
import dev.firn.core.protocol.Reply;
import dev.firn.core.protocol.Request;
import dev.firn.core.store.ConflictException;
import dev.firn.core.store.Holder;
import dev.firn.core.store.RangeAllocation;
import dev.firn.core.store.Store;
import dev.firn.core.store.StoreException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;

/** Answers sidecars. Claims queue per resource, and those that wait together share their reads and writes. */
public final class Granter {
    private static final int MAX_BATCH = 64;
    private static final int MAX_QUEUED_PER_RESOURCE = 4_096;

    /** Past this the sidecar has given up, and would never see its grant. */
    private static final long MAX_QUEUE_WAIT_MS = 8_000;

    /** Each round either answers a claim or loses a race to another writer. */
    static final int MAX_ROUNDS = 8;

    private final LedgerKeeper ledgers;
    private final WorkerGranter workers;
    private final Clock clock;
    private final Executor executor;

    /** A resource has an entry exactly while a task is draining it. */
    private final Map<ResourceKey, Deque<Claim>> queues = new HashMap<>();

    /** The executor's threads block on the store. The random source is shared between them. */
    public Granter(
            Store store,
            LedgerKeeper ledgers,
            ControlPlaneClock controlPlaneClock,
            Clock clock,
            RandomGenerator random,
            Executor executor) {
        this.ledgers = ledgers;
        this.workers = new WorkerGranter(store, ledgers, controlPlaneClock, random);
        this.clock = clock;
        this.executor = executor;
    }

    /** Completes exceptionally only on a bug. */
    public CompletableFuture<Reply> handle(Holder.Pod pod, Request request) {
        Holder holder = new Holder(pod, request.token());
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        if (request instanceof Request.Release release) {
            executor.execute(() -> orRefuse(List.of(reply), () -> reply.complete(workers.release(holder, release))));
        } else if (enqueue(new Claim(holder, (Request.Grant) request, clock.monotonicMs(), reply))) {
            executor.execute(() -> drain(request.resource()));
        }
        return reply;
    }

    /** Returns whether the resource needs a task to drain it. */
    private synchronized boolean enqueue(Claim claim) {
        ResourceKey resource = claim.request().resource();
        boolean idle = !queues.containsKey(resource);
        Deque<Claim> queue = queues.computeIfAbsent(resource, key -> new ArrayDeque<>());
        if (queue.size() < MAX_QUEUED_PER_RESOURCE) {
            queue.add(claim);
        } else {
            claim.answer(overloaded(resource));
        }
        return idle;
    }

    private synchronized List<Claim> takeBatch(ResourceKey resource) {
        Deque<Claim> queue = requireNonNull(queues.get(resource));
        List<Claim> batch = new ArrayList<>();
        while (batch.size() < MAX_BATCH && !queue.isEmpty()) {
            batch.add(queue.remove());
        }
        if (batch.isEmpty()) {
            queues.remove(resource);
        }
        return batch;
    }

    private void drain(ResourceKey resource) {
        List<Claim> batch = takeBatch(resource);
        if (!batch.isEmpty()) {
            orRefuse(batch.stream().map(Claim::reply).toList(), () -> serve(resource, batch));
            // Behind the other resources' work, so that a busy one cannot keep a thread.
            executor.execute(() -> drain(resource));
        }
    }

    private void serve(ResourceKey resource, List<Claim> batch) {
        long nowMs = clock.monotonicMs();
        batch.stream()
                .filter(claim -> nowMs - claim.arrivedAtMonotonicMs() > MAX_QUEUE_WAIT_MS)
                .forEach(claim -> claim.answer(overloaded(resource)));
        for (int round = 0; round < MAX_ROUNDS && batch.stream().anyMatch(Claim::isOpen); round++) {
            try {
                serveOnce(resource, batch);
            } catch (ConflictException lostRace) {
                // Whatever this round reserved is abandoned.
            }
        }
        batch.forEach(claim -> claim.answer(LedgerKeeper.contended(resource)));
    }

    private void serveOnce(ResourceKey resource, List<Claim> batch) {
        LedgerKeeper.Open open = ledgers.open(resource);
        List<Claim> claims = Claim.admit(batch, open.ledger().allocation().settings());
        if (claims.isEmpty()) {
            return;
        }
        if (open.ledger().allocation() instanceof RangeAllocation ranges) {
            RangePlan plan = RangePlan.of(
                    open.stored().uid(),
                    ranges.accrue(open.nowMs()),
                    claims.stream().map(Claim::request).toList());
            if (plan.after().counter() > ranges.counter()) {
                ledgers.reserve(resource, open, plan.after());
            }
            for (int i = 0; i < claims.size(); i++) {
                claims.get(i).answer(plan.replies().get(i));
            }
        } else {
            workers.serve(resource, open, claims);
        }
    }

    private static void orRefuse(List<CompletableFuture<Reply>> replies, Runnable work) {
        try {
            work.run();
        } catch (RefusedException refused) {
            replies.forEach(reply -> reply.complete(refused.refusal()));
        } catch (StoreException | ConflictException failure) {
            Refusal refusal = Reason.StoreUnavailable.because(
                    "The operator could not reserve IDs: " + failure.getMessage() + ". The sidecar will retry.");
            replies.forEach(reply -> reply.complete(refusal));
        } catch (RuntimeException bug) {
            replies.forEach(reply -> reply.completeExceptionally(bug));
        }
    }

    private static Refusal overloaded(ResourceKey resource) {
        return Reason.Overloaded.because("Too many pods are waiting for " + resource + ". The sidecar will retry.");
    }
}
