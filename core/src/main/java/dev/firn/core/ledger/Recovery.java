package dev.firn.core.ledger;

import dev.firn.core.settings.GeneratorSettings;
import dev.firn.core.settings.PoolSettings;
import dev.firn.core.settings.Settings;
import dev.firn.core.store.Allocation;
import dev.firn.core.store.Ledger;
import dev.firn.core.store.RangeAllocation;
import dev.firn.core.store.RecoveryRequest;
import dev.firn.core.store.WorkerAllocation;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Moves a ledger in doubt above everything that its lost history can have granted.
 *
 * @param declared the spec's settings, or the ledger's own if the spec has none that it could adopt. The lost history
 *     may have run under either.
 */
public record Recovery(Ledger ledger, Settings declared, long nowMs, History history) {
    /** Recovery that would skip a larger share of a pool waits for a person. */
    private static final int MAX_AUTOMATIC_PERCENT = 5;

    /** A chosen floor holds only for the history that its author saw, so it must not outlive a snapshot. */
    private static final long CHOSEN_FLOOR_LIFETIME_MS = 120_000;

    public static Recovery of(Ledger ledger, Optional<Settings> spec, long nowMs, History history) {
        Settings own = ledger.allocation().settings();
        Settings declared = spec.filter(wanted ->
                        FrozenSettings.conflict(ledger.allocation(), wanted).isEmpty())
                .orElse(own);
        return new Recovery(ledger, declared, nowMs, history);
    }

    /** For a pool, an ID that nothing has passed. For a generator, a time that no ceiling has passed. */
    public long safeFloor() {
        return Math.max(bound(ledger.allocation()), bound(adopted()));
    }

    /** Whether it may go ahead unasked. */
    public boolean isAutomatic() {
        return ledger.doubt() == Ledger.Doubt.Rewound
                && !(adopted() instanceof RangeAllocation ranges
                        && ranges.left() > 0
                        && safeFloor() - ranges.counter() > ranges.left() / (100 / MAX_AUTOMATIC_PERCENT));
    }

    /** Why this floor cannot be used, if so. */
    public Optional<String> objection(long floor) {
        if (declared instanceof PoolSettings pool) {
            if (pool.start().isEmpty()) {
                return Optional.of("a pool without a start always recovers to the ID for today's date: leave it out");
            }
            return floor < ledger.allocation().highWaterMark()
                    ? Optional.of("the counter is already at %d and is never lowered: give at least that"
                            .formatted(ledger.allocation().highWaterMark()))
                    : Optional.empty();
        }
        long latestMs = nowMs + GeneratorSettings.MAX_LEASE_DURATION_MS + 2 * history.marginMs();
        return floor > latestMs
                ? Optional.of(
                        "no lease can reach past %s: give a time before that".formatted(Instant.ofEpochMilli(latestMs)))
                : Optional.empty();
    }

    boolean honours(RecoveryRequest request, String ledgerUid) {
        long ageMs = nowMs - request.requestedAtMs();
        return request.ledgerUid().equals(ledgerUid)
                && (request.floor().isEmpty()
                        || (ageMs >= -history.marginMs()
                                && ageMs <= CHOSEN_FLOOR_LIFETIME_MS
                                && objection(request.floor().getAsLong()).isEmpty()));
    }

    /** The ledger with the spec's settings if they reach further, since the spec may change again while it is held. */
    Ledger remembering() {
        return bound(adopted()) > bound(ledger.allocation()) ? ledger.withAllocation(adopted()) : ledger;
    }

    /** The recovered ledger. A chosen floor replaces the safe one for a pool, and can only raise a generator's. */
    Ledger apply(OptionalLong chosenFloor) {
        Allocation recovered;
        if (adopted() instanceof WorkerAllocation workers) {
            long fenceMs = Math.max(safeFloor(), chosenFloor.orElse(0));
            recovered = new WorkerAllocation(workers.settings(), fenceMs, fenceMs, workers.usedWorkerIds());
        } else {
            recovered = recover((RangeAllocation) adopted(), chosenFloor);
        }
        return ledger.withDoubt(Ledger.Doubt.None).withAllocation(recovered).withHeartbeat(nowMs);
    }

    /**
     * The counter jumps, but the line must not rise: that would carry the counter past what a second restore of the same
     * snapshot can know. So the limit is dated in the future, and gives up the credit that any other write would.
     */
    private RangeAllocation recover(RangeAllocation ranges, OptionalLong chosenFloor) {
        long counter = Math.max(ranges.counter(), chosenFloor.orElseGet(this::safeFloor));
        if (ranges.settings().sql().isPresent()) {
            return ranges.skipTo(counter);
        }
        boolean onOwnLine = chosenFloor.isEmpty() && ranges.settings().start().isPresent();
        long limit = onOwnLine ? counter - ranges.excessCredit() : counter;
        return new RangeAllocation(ranges.settings(), counter, limit, Math.max(boundAtMs(), ranges.limitAtMs()));
    }

    private Allocation adopted() {
        return Adoption.adopt(ledger.allocation(), declared);
    }

    /** No clock in the lost history had reached this time. */
    private long boundAtMs() {
        return nowMs + history.marginMs();
    }

    private long bound(Allocation allocation) {
        if (allocation instanceof WorkerAllocation workers) {
            return Math.max(
                    workers.horizonMs(), boundAtMs() + workers.settings().leaseDurationMs());
        }
        RangeAllocation ranges = (RangeAllocation) allocation;
        if (ranges.settings().sql().isPresent()) {
            return ranges.counter(); // The row remembers, and every range comes from above it.
        }
        long line = ranges.settings().start().isPresent()
                ? ranges.lineAt(boundAtMs())
                : RangeAllocation.dateLineAt(ranges.settings(), Math.max(boundAtMs(), ranges.limitAtMs()));
        return Math.max(ranges.counter(), line);
    }
}
