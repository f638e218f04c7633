package dev.firn.granter;

import dev.firn.granter.ledger.ControlPlaneClock;
import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.LedgerNotice;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.WorkerRange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Makes every read and write of a Lease, in the order that keeps windows apart. */
final class WorkerGranter {
    private static final int MAX_RELEASE_ATTEMPTS = 4;

    private record Write(Stored<WorkerLease> read, WorkerLease next) {}

    private final Store store;
    private final LedgerManager ledgers;
    private final ReceiptSigner receipts;
    private final ControlPlaneClock clock;
    private final RandomGenerator random;

    WorkerGranter(
            Store store,
            LedgerManager ledgers,
            ReceiptSigner receipts,
            ControlPlaneClock clock,
            RandomGenerator random) {
        this.receipts = receipts;
        this.store = store;
        this.ledgers = ledgers;
        this.clock = clock;
        this.random = random;
    }

    /**
     * One round. A claim that loses a race stays open for the next.
     *
     * @param cached whether it may choose among Leases as they were a while ago
     */
    void serve(
            ResourceKey resource,
            LedgerManager.Open first,
            PublicForm form,
            List<PendingRequest> claims,
            boolean cached) {
        WorkerAllocation allocation = allocation(first);
        new LeaseRules(allocation, first.nowMs()).obstacle(resource).ifPresent(refusal -> {
            throw new RefusedException(refusal);
        });
        Optional<Map<Integer, Stored<WorkerLease>>> extended = readExtended(allocation, claims);
        Map<Integer, Stored<WorkerLease>> leases =
                extended.orElseGet(() -> byWorkerId(cached ? store.cachedLeases(resource) : store.leases(resource)));

        WorkerIdSelector choice = new WorkerIdSelector(
                resource, allocation, leases, first.nowMs(), first.clockMs(), claims.size(), random);
        List<Integer> lost = extended.isPresent() ? List.of() : choice.lost();
        Map<Holder, Integer> picks = pick(choice, claims, !lost.isEmpty());
        List<Stored<WorkerLease>> targets = eachThatExists(
                Stream.concat(picks.values().stream(), lost.stream()).toList(),
                workerId -> existingOrBlank(resource, leases, workerId, first.nowMs()));
        if (targets.isEmpty()) {
            return;
        }
        List<WorkerLease> written = eachThatExists(
                reserve(resource, first, targets, picks, claims),
                write -> update(resource, unlessWithdrawn(write, claims)));
        confirmAndAnswer(resource, first, form, written, claims);
    }

    /** Frees the holder's workerId. Anyone else's release finds nothing to do. */
    Reply release(Holder holder, Request.Release release) {
        for (int attempt = 1; ; attempt++) {
            try {
                for (Stored<WorkerLease> lease :
                        ownLease(holder, release).map(List::of).orElseGet(() -> store.leases(release.resource()))) {
                    if (LeaseRules.isHeldBy(lease, holder)) {
                        WorkerLease released = LeaseRules.release(lease.value(), release.unusedFromMs(), clock.nowMs());
                        store.updateLease(release.resource(), lease, released);
                    }
                }
                return new Reply.Released();
            } catch (ConflictException lostRace) {
                if (attempt == MAX_RELEASE_ATTEMPTS) {
                    throw lostRace;
                }
            }
        }
    }

    /** The usual case needs no list: each claim names a Lease that is still its own. */
    private Optional<Map<Integer, Stored<WorkerLease>>> readExtended(
            WorkerAllocation allocation, List<PendingRequest> claims) {
        WorkerRange range = allocation.settings().ownWorkers();
        if (!claims.stream()
                .allMatch(claim -> range.contains(claim.request().workerId().orElse(-1)))) {
            return Optional.empty();
        }
        List<Stored<WorkerLease>> own = eachThatExists(claims, claim -> ownLease(claim.holder(), claim.request()));
        return own.size() == claims.size() ? Optional.of(byWorkerId(own)) : Optional.empty();
    }

    /** The Lease that the request names, if it is the holder's. */
    private Optional<Stored<WorkerLease>> ownLease(Holder holder, Request.OfHolder request) {
        return request.workerId().isEmpty()
                ? Optional.empty()
                : store.lease(request.resource(), request.workerId().getAsInt())
                        .filter(lease -> LeaseRules.isHeldBy(lease, holder));
    }

    /** Holders keep their own workerIds before anyone is given an expired one. */
    private static Map<Holder, Integer> pick(
            WorkerIdSelector choice, List<PendingRequest> claims, boolean moreMayComeFree) {
        Map<Holder, Integer> picks = new LinkedHashMap<>();
        claims.forEach(claim -> choice.own(claim.holder()).ifPresent(own -> picks.put(claim.holder(), own)));
        for (PendingRequest claim : claims) {
            if (!picks.containsKey(claim.holder())) {
                WorkerIdSelector.Pick pick = choice.free(claim.holder());
                if (pick instanceof WorkerIdSelector.Try free) {
                    picks.put(claim.holder(), free.workerId());
                } else if (pick instanceof WorkerIdSelector.Refuse refuse && !moreMayComeFree) {
                    claim.answer(refuse.refusal());
                }
            }
        }
        return picks;
    }

    private Optional<Stored<WorkerLease>> existingOrBlank(
            ResourceKey resource, Map<Integer, Stored<WorkerLease>> leases, int workerId, long nowMs) {
        try {
            return Optional.ofNullable(leases.get(workerId))
                    .or(() -> Optional.of(store.createLease(resource, WorkerLease.blank(workerId, nowMs))));
        } catch (ConflictException createdByAnother) {
            return Optional.empty();
        }
    }

    /** A holder that has stopped waiting asks again, perhaps at another replica, and would tie up two workerIds. */
    private static Write unlessWithdrawn(Write write, List<PendingRequest> claims) {
        boolean withdrawn = write.next
                .holder()
                .filter(holder -> !LeaseRules.isHeldBy(write.read, holder))
                .filter(holder -> claims.stream()
                        .noneMatch(claim -> claim.isOpen() && claim.holder().equals(holder)))
                .isPresent();
        return withdrawn ? new Write(write.read, LeaseRules.release(write.next, 0, write.next.writtenAtMs())) : write;
    }

    private Optional<WorkerLease> update(ResourceKey resource, Write write) {
        try {
            return Optional.of(
                    store.updateLease(resource, write.read, write.next).value());
        } catch (ConflictException lostRace) {
            return Optional.empty(); // Its claim stays open.
        }
    }

    private <T, R> List<R> eachThatExists(List<T> items, Function<T, Optional<R>> call) {
        return store.forEach(items, call).stream().flatMap(Optional::stream).toList();
    }

    /**
     * Decides each Lease's next value from a ledger read after the Leases, and covers them in that ledger. It retries a
     * lost race by itself, since the next round would leave the blanks that it has just created alone.
     */
    private List<Write> reserve(
            ResourceKey resource,
            LedgerManager.Open first,
            List<Stored<WorkerLease>> targets,
            Map<Holder, Integer> picks,
            List<PendingRequest> claims) {
        Map<Integer, Holder> holders = new HashMap<>();
        picks.forEach((holder, workerId) -> holders.put(workerId, holder));
        for (int attempt = 1; ; attempt++) {
            LedgerManager.Open open = reopen(resource, first);
            LeaseRules rules = new LeaseRules(allocation(open), open.nowMs());
            List<Write> writes = new ArrayList<>();
            for (Stored<WorkerLease> lease : targets) {
                Holder holder = holders.get(lease.value().workerId());
                Optional<WorkerLease> next = holder == null ? Optional.empty() : rules.grant(lease, holder);
                if (next.isPresent()) {
                    writes.add(new Write(lease, next.get()));
                } else if (WorkerLease.isBlank(lease)) {
                    writes.add(new Write(lease, rules.settle(lease)));
                } else {
                    claims.stream()
                            .filter(claim -> claim.holder().equals(holder))
                            .forEach(claim -> claim.answer(notYet(resource, lease.value())));
                }
            }
            try {
                ledgers.reserve(
                        resource,
                        open,
                        rules.covering(writes.stream().map(Write::next).toList()));
                return writes;
            } catch (ConflictException lostRace) {
                if (attempt == Granter.MAX_ROUNDS) {
                    throw lostRace;
                }
            }
        }
    }

    /**
     * A Lease write that was delayed across a restore succeeds on the snapshot, over a window that the lost history gave
     * to someone else. Only the ledger can show that, so it is read once more before anything is sent.
     */
    private void confirmAndAnswer(
            ResourceKey resource,
            LedgerManager.Open first,
            PublicForm form,
            List<WorkerLease> written,
            List<PendingRequest> claims) {
        LedgerManager.Open open = reopen(resource, first);
        WorkerAllocation allocation = allocation(open);
        GeneratorSettings settings = allocation.settings();
        LedgerNotice notice = receipts.notice(resource, open);
        for (PendingRequest claim : PendingRequest.admit(claims, settings)) {
            written.stream()
                    .filter(lease -> lease.holder().equals(Optional.of(claim.holder())))
                    .filter(lease -> lease.window().floorMs() >= allocation.fenceMs())
                    .forEach(lease -> claim.answer(new WorkerGrant(
                            open.stored().uid(),
                            claim.holder().token(),
                            lease.window(),
                            settings.layout(),
                            settings.clock(),
                            settings.leaseDurationMs(),
                            open.clockMs(),
                            form,
                            notice)));
        }
    }

    /** Ends the round if the ledger or its settings are no longer those that it began with. */
    private LedgerManager.Open reopen(ResourceKey resource, LedgerManager.Open first) {
        LedgerManager.Open open = ledgers.open(resource, List.of());
        if (!open.stored().uid().equals(first.stored().uid())
                || !open.ledger()
                        .allocation()
                        .settings()
                        .equals(allocation(first).settings())) {
            throw new ConflictException("ledger " + resource.ledgerName());
        }
        return open;
    }

    private static Refusal notYet(ResourceKey resource, WorkerLease lease) {
        return Reason.NoFreeWorker.because(
                "The only free workerIds of %s may have been used until %s, which is over a leaseDuration away. Wait, or widen spec.workers."
                        .formatted(resource, Instant.ofEpochMilli(lease.window().ceilingMs())));
    }

    private static WorkerAllocation allocation(LedgerManager.Open open) {
        return (WorkerAllocation) open.ledger().allocation();
    }

    private static Map<Integer, Stored<WorkerLease>> byWorkerId(List<Stored<WorkerLease>> leases) {
        Map<Integer, Stored<WorkerLease>> byWorkerId = new TreeMap<>();
        leases.forEach(lease -> byWorkerId.put(lease.value().workerId(), lease));
        return byWorkerId;
    }
}
