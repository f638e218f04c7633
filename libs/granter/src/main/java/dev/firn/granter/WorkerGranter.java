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

/**
 * Serves a batch of requests to a generator. The order of its steps keeps two holders' windows apart: read the Leases,
 * read the ledger, cover the new windows in the ledger, write the Leases, and read the ledger once more.
 */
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
     * Runs one round. A request that loses a race stays open for the next.
     *
     * @param cached whether it may choose among Leases as they were a while ago
     */
    void serve(
            ResourceKey resource,
            LedgerManager.OpenLedger first,
            PublicForm form,
            List<PendingRequest> requests,
            boolean cached) {
        WorkerAllocation allocation = allocation(first);
        new LeaseRules(allocation, first.nowMs()).obstacle(resource).ifPresent(refusal -> {
            throw new RefusedException(refusal);
        });
        Optional<Map<Integer, Stored<WorkerLease>>> extended = readExtended(allocation, requests);
        Map<Integer, Stored<WorkerLease>> leases =
                extended.orElseGet(() -> byWorkerId(cached ? store.cachedLeases(resource) : store.leases(resource)));

        WorkerIdSelector choice = new WorkerIdSelector(
                resource, allocation, leases, first.nowMs(), first.clockMs(), requests.size(), random);
        List<Integer> lost = extended.isPresent() ? List.of() : choice.lost();
        Map<Holder, Integer> picks = pick(choice, requests, !lost.isEmpty());
        List<Stored<WorkerLease>> targets = collectPresent(
                Stream.concat(picks.values().stream(), lost.stream()).toList(),
                workerId -> existingOrBlank(resource, leases, workerId, first.nowMs()));
        if (targets.isEmpty()) {
            return;
        }
        List<WorkerLease> written = collectPresent(
                reserve(resource, first, targets, picks, requests),
                write -> update(resource, unlessWithdrawn(write, requests)));
        confirmAndAnswer(resource, first, form, written, requests);
    }

    /** Frees the holder's workerId. A release by anyone else changes nothing. */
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

    /**
     * Reads the Leases that the requests name, which saves a list in the usual case of extensions. Returns empty unless
     * every request names a Lease that is still its own.
     */
    private Optional<Map<Integer, Stored<WorkerLease>>> readExtended(
            WorkerAllocation allocation, List<PendingRequest> requests) {
        WorkerRange range = allocation.settings().ownWorkers();
        if (!requests.stream()
                .allMatch(pending -> range.contains(pending.request().workerId().orElse(-1)))) {
            return Optional.empty();
        }
        List<Stored<WorkerLease>> own =
                collectPresent(requests, pending -> ownLease(pending.holder(), pending.request()));
        return own.size() == requests.size() ? Optional.of(byWorkerId(own)) : Optional.empty();
    }

    /** The Lease that the request names, if it is the holder's. */
    private Optional<Stored<WorkerLease>> ownLease(Holder holder, Request.OfHolder request) {
        return request.workerId().isEmpty()
                ? Optional.empty()
                : store.lease(request.resource(), request.workerId().getAsInt())
                        .filter(lease -> LeaseRules.isHeldBy(lease, holder));
    }

    /** Picks a workerId for each holder. Holders keep their own before anyone is given an expired one. */
    private static Map<Holder, Integer> pick(
            WorkerIdSelector choice, List<PendingRequest> requests, boolean moreMayComeFree) {
        Map<Holder, Integer> picks = new LinkedHashMap<>();
        requests.forEach(pending -> choice.own(pending.holder()).ifPresent(own -> picks.put(pending.holder(), own)));
        for (PendingRequest pending : requests) {
            if (!picks.containsKey(pending.holder())) {
                WorkerIdSelector.Pick pick = choice.free(pending.holder());
                if (pick instanceof WorkerIdSelector.Try free) {
                    picks.put(pending.holder(), free.workerId());
                } else if (pick instanceof WorkerIdSelector.Refuse refuse && !moreMayComeFree) {
                    pending.answer(refuse.refusal());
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

    /**
     * Leaves a new Lease free if its holder has stopped waiting. That holder asks again, perhaps at another replica,
     * and would otherwise tie up two workerIds.
     */
    private static Write unlessWithdrawn(Write write, List<PendingRequest> requests) {
        boolean withdrawn = write.next
                .holder()
                .filter(holder -> !LeaseRules.isHeldBy(write.read, holder))
                .filter(holder -> requests.stream()
                        .noneMatch(
                                pending -> pending.isOpen() && pending.holder().equals(holder)))
                .isPresent();
        return withdrawn ? new Write(write.read, LeaseRules.release(write.next, 0, write.next.writtenAtMs())) : write;
    }

    private Optional<WorkerLease> update(ResourceKey resource, Write write) {
        try {
            return Optional.of(
                    store.updateLease(resource, write.read, write.next).value());
        } catch (ConflictException lostRace) {
            return Optional.empty(); // Its request stays open.
        }
    }

    private <T, R> List<R> collectPresent(List<T> items, Function<T, Optional<R>> call) {
        return store.forEach(items, call).stream().flatMap(Optional::stream).toList();
    }

    /**
     * Decides each Lease's next value from a ledger that is read after the Leases, and raises that ledger's horizon to
     * cover them. It retries a lost race itself, since a new round would pass over the blank Leases that this one has
     * just created.
     */
    private List<Write> reserve(
            ResourceKey resource,
            LedgerManager.OpenLedger first,
            List<Stored<WorkerLease>> targets,
            Map<Holder, Integer> picks,
            List<PendingRequest> requests) {
        Map<Integer, Holder> holders = new HashMap<>();
        picks.forEach((holder, workerId) -> holders.put(workerId, holder));
        for (int attempt = 1; ; attempt++) {
            LedgerManager.OpenLedger open = reopen(resource, first);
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
                    requests.stream()
                            .filter(pending -> pending.holder().equals(holder))
                            .forEach(pending -> pending.answer(notYet(resource, lease.value())));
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
     * Reads the ledger once more, and sends only windows at or above its fence. A Lease write that was delayed across
     * an etcd restore can succeed on the snapshot, over a window that the lost history gave to another holder. Only the
     * ledger can show that.
     */
    private void confirmAndAnswer(
            ResourceKey resource,
            LedgerManager.OpenLedger first,
            PublicForm form,
            List<WorkerLease> written,
            List<PendingRequest> requests) {
        LedgerManager.OpenLedger open = reopen(resource, first);
        WorkerAllocation allocation = allocation(open);
        GeneratorSettings settings = allocation.settings();
        LedgerNotice notice = receipts.notice(resource, open);
        for (PendingRequest pending : PendingRequest.admit(requests, settings)) {
            written.stream()
                    .filter(lease -> lease.holder().equals(Optional.of(pending.holder())))
                    .filter(lease -> lease.window().floorMs() >= allocation.fenceMs())
                    .forEach(lease -> pending.answer(new WorkerGrant(
                            open.stored().uid(),
                            pending.holder().token(),
                            lease.window(),
                            settings.layout(),
                            settings.clock(),
                            settings.leaseDurationMs(),
                            open.clockMs(),
                            form,
                            notice)));
        }
    }

    /** Reads the ledger again, and ends the round if it was replaced or its settings have changed. */
    private LedgerManager.OpenLedger reopen(ResourceKey resource, LedgerManager.OpenLedger first) {
        LedgerManager.OpenLedger open = ledgers.open(resource, List.of());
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

    private static WorkerAllocation allocation(LedgerManager.OpenLedger open) {
        return (WorkerAllocation) open.ledger().allocation();
    }

    private static Map<Integer, Stored<WorkerLease>> byWorkerId(List<Stored<WorkerLease>> leases) {
        Map<Integer, Stored<WorkerLease>> byWorkerId = new TreeMap<>();
        leases.forEach(lease -> byWorkerId.put(lease.value().workerId(), lease));
        return byWorkerId;
    }
}
