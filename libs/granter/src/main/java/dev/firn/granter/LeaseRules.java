package dev.firn.granter;

import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Window;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides what may be written to a workerId's Lease. A new holder's window starts at or above the ceiling of every
 * earlier holder, so no two holders share a tick.
 *
 * @param allocation from a ledger that was read after the Lease, so that its horizon covers every earlier Lease of that
 *     workerId
 */
public record LeaseRules(WorkerAllocation allocation, long nowMs) {
    static boolean isHeldBy(Stored<WorkerLease> lease, Holder holder) {
        return !WorkerLease.isBlank(lease) && lease.value().holder().equals(Optional.of(holder));
    }

    /** Returns the Lease as given back by its holder. The new ceiling stays within the window that was granted. */
    static WorkerLease release(WorkerLease lease, long unusedFromMs, long nowMs) {
        Window window = lease.window();
        long ceilingMs = Math.max(window.floorMs(), Math.min(unusedFromMs, window.ceilingMs()));
        return new WorkerLease(
                lease.recordedUid(),
                Optional.empty(),
                new Window(window.workerId(), window.floorMs(), ceilingMs),
                nowMs);
    }

    /** Says why no workerId can be granted now, whatever its Lease holds. */
    public Optional<Refusal> obstacle(ResourceKey resource) {
        Layout layout = allocation.settings().layout();
        long fenceMs = allocation.fenceMs();
        if (Math.max(nowMs, fenceMs) >= layout.endMs()) {
            return Optional.of(Refusal.layoutSpent(resource, layout));
        }
        return new Window(0, fenceMs, ceilingMs()).isEmpty(layout)
                ? Optional.of(Reason.Recovering.because(
                        "%s is moving past IDs that may have been issued, and grants again in %d s. Wait."
                                .formatted(resource, (fenceMs - ceilingMs()) / 1_000 + 1)))
                : Optional.empty();
    }

    /**
     * Returns the Lease extended or taken for this holder. It is empty if the Lease is another's, or if the window
     * would hold no tick.
     */
    Optional<WorkerLease> grant(Stored<WorkerLease> lease, Holder holder) {
        Window was = lease.value().window();
        Window window;
        if (isHeldBy(lease, holder)) {
            window = new Window(
                    was.workerId(),
                    Math.max(was.floorMs(), allocation.fenceMs()),
                    Math.max(was.ceilingMs(), ceilingMs()));
        } else if (WorkerLease.liveHolder(lease, nowMs).isEmpty()) {
            window = new Window(was.workerId(), Math.max(grantedUntilMs(lease), allocation.fenceMs()), ceilingMs());
        } else {
            return Optional.empty();
        }
        GeneratorSettings settings = allocation.settings();
        return window.isEmpty(settings.layout()) || !settings.ownWorkers().contains(window.workerId())
                ? Optional.empty()
                : Optional.of(new WorkerLease(lease.uid(), Optional.of(holder), window, nowMs));
    }

    /** Fills in a blank Lease with how far its workerId may have been granted, and gives it no holder. */
    WorkerLease settle(Stored<WorkerLease> blank) {
        long untilMs = grantedUntilMs(blank);
        return new WorkerLease(
                blank.uid(), Optional.empty(), new Window(blank.value().workerId(), untilMs, untilMs), nowMs);
    }

    /** Returns what the ledger must say before these Leases are written. */
    WorkerAllocation covering(List<WorkerLease> leases) {
        Set<Integer> used = new HashSet<>(allocation.usedWorkerIds());
        long horizonMs = allocation.horizonMs();
        for (WorkerLease lease : leases) {
            used.add(lease.workerId());
            if (lease.window().ceilingMs() > horizonMs) {
                // The room to spare lets all holders' extensions share one ledger write per period.
                horizonMs = lease.window().ceilingMs() + allocation.settings().leaseDurationMs() / 10;
            }
        }
        return new WorkerAllocation(allocation.settings(), horizonMs, allocation.fenceMs(), used);
    }

    /** The highest ceiling that may be granted now. */
    long ceilingMs() {
        GeneratorSettings settings = allocation.settings();
        return Math.min(nowMs + settings.leaseDurationMs(), settings.layout().endMs());
    }

    private long grantedUntilMs(Stored<WorkerLease> lease) {
        if (!WorkerLease.isBlank(lease)) {
            return lease.value().window().ceilingMs();
        }
        // A blank Lease says nothing, so a workerId that was ever used starts at the horizon. An unused one is marked
        // by this replica's next ledger write, which only one replica can win.
        return allocation.usedWorkerIds().contains(lease.value().workerId()) ? allocation.horizonMs() : 0;
    }
}
