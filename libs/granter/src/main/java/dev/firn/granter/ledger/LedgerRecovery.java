package dev.firn.granter.ledger;

import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.RecoveryRequest;
import dev.firn.granter.store.UpperBound;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Moves a ledger in doubt above everything that its lost history can have granted.
 *
 * @param spec the resource's, or the ledger's own settings if the resource has none that it could adopt. The lost
 *     history may have run under either.
 */
public record LedgerRecovery(Ledger ledger, Declaration.Valid spec, long clockMs, HeartbeatPolicy heartbeats) {
    /** The largest numbers that an INT column and JavaScript hold. */
    private static final List<Long> COMMON_WIDTHS = List.of((1L << 31) - 1, (1L << 53) - 1);

    /** Recovery that would skip a larger share of a pool waits for a person. */
    private static final int MAX_AUTOMATIC_PERCENT = 5;

    /** A chosen floor holds only for the history that its author saw, so it must not outlive a snapshot. */
    private static final long CHOSEN_FLOOR_LIFETIME_MS = 120_000;

    public static LedgerRecovery of(
            Ledger ledger, Optional<Declaration.Valid> spec, long clockMs, HeartbeatPolicy heartbeats) {
        Declaration.Valid usable = spec.map(it -> it.against(ledger))
                .filter(it -> FrozenSettings.conflict(ledger.allocation(), it.settings())
                        .isEmpty())
                .filter(it -> RowHandover.of(ledger, it.settings()).isEmpty())
                .orElseGet(() -> new Declaration.Valid(ledger.allocation().settings()));
        return new LedgerRecovery(ledger, usable, clockMs, heartbeats);
    }

    public Settings declared() {
        return spec.settings();
    }

    /** For a pool, an ID that nothing has passed. For a generator, a time that no ceiling has passed. */
    public long safeFloor() {
        return Math.max(
                Math.max(bound(ledger), bound(ledger.withAllocation(adopted()))),
                ledger.gap().bound().at(boundAtMs()));
    }

    /** Whether it may go ahead unasked. */
    public boolean isAutomatic() {
        return ledger.recoveryCause() == Ledger.RecoveryCause.Rewound
                && excessiveCost().isEmpty();
    }

    /** Why a skip to the safe floor needs a person's consent, if it does. The text does not change as time passes. */
    public Optional<String> excessiveCost() {
        if (!(adopted() instanceof RangeAllocation ranges) || ranges.left() == 0) {
            return Optional.empty();
        }
        if (safeFloor() - ranges.counter() > ranges.left() / (100 / MAX_AUTOMATIC_PERCENT)) {
            return Optional.of("a safe recovery would skip over %d%% of the IDs left".formatted(MAX_AUTOMATIC_PERCENT));
        }
        return COMMON_WIDTHS.stream()
                .filter(width -> spec.omitsMax() && ranges.counter() <= width && safeFloor() > width)
                .findFirst()
                .map("a safe recovery would skip past %d, and no spec.max says that larger IDs fit"::formatted);
    }

    /** Whether recovery loses nothing that matters, as for a pool that follows the date or a row. */
    boolean isFree() {
        return declared() instanceof PoolSettings pool && !pool.countsFromStart() && isAutomatic();
    }

    /** Why this floor cannot be used, if so. */
    public Optional<String> objection(long floor) {
        if (declared() instanceof PoolSettings pool) {
            if (pool.start().isEmpty()) {
                return Optional.of("a pool without a start always recovers to the ID for today's date: leave it out");
            }
            return floor < ledger.allocation().highWaterMark()
                    ? Optional.of("the counter is already at %d and is never lowered: give at least that"
                            .formatted(ledger.allocation().highWaterMark()))
                    : Optional.empty();
        }
        long latestMs = nowMs() + GeneratorSettings.MAX_LEASE_DURATION_MS + 2 * heartbeats.marginMs();
        return floor > latestMs
                ? Optional.of(
                        "no lease can reach past %s: give a time before that".formatted(Instant.ofEpochMilli(latestMs)))
                : Optional.empty();
    }

    boolean isValidFor(RecoveryRequest request, String ledgerUid) {
        long ageMs = clockMs - request.requestedAtMs();
        return request.ledgerUid().equals(ledgerUid)
                && (request.floor().isEmpty()
                        || (ageMs >= -heartbeats.marginMs()
                                && ageMs <= CHOSEN_FLOOR_LIFETIME_MS
                                && objection(request.floor().getAsLong()).isEmpty()));
    }

    /**
     * The ledger with the spec's bound written into its gap, since the spec may be narrowed again while it is held.
     *
     * @param pendingFloor where the ledger was about to skip to, as the lost history may have
     */
    Ledger withSpecBoundRecorded(long pendingFloor) {
        UpperBound declared = UpperBound.of(
                ledger.withAllocation(AllocationRules.skipTo(adopted(), pendingFloor, 0, heartbeats)), clockMs);
        return UpperBound.of(ledger, clockMs).covers(declared)
                ? ledger
                : ledger.withNotes(ledger.notes().withGap(ledger.gap().covering(declared)));
    }

    /** The ledger going on from where it stood, once it is known that no history was lost. */
    Ledger resume() {
        return settled(ledger.allocation().accrue(nowMs()));
    }

    /**
     * The recovered ledger. A chosen floor replaces the safe one for a pool, and can only raise a generator's. Where a
     * person asked, another cluster or system may have issued what holders still have, so they are told to drop it.
     */
    Ledger apply(Optional<RecoveryRequest> request) {
        OptionalLong chosenFloor = request.map(RecoveryRequest::floor).orElse(OptionalLong.empty());
        Allocation recovered;
        if (adopted() instanceof WorkerAllocation workers) {
            long fenceMs = Math.max(safeFloor(), chosenFloor.orElse(0));
            recovered = new WorkerAllocation(workers.settings(), fenceMs, fenceMs, workers.usedWorkerIds());
        } else {
            recovered = recover((RangeAllocation) adopted(), chosenFloor);
        }
        Ledger next = settled(recovered);
        return request.isEmpty()
                ? next
                : next.withNotes(next.notes()
                        .withFloor(recovered.lowWaterMark(), clockMs)
                        .withReviewedAt(boundAtMs())
                        .withUnconfirmed(ledger.isUnconfirmed() && chosenFloor.isEmpty()));
    }

    private Ledger settled(Allocation allocation) {
        Ledger next = ledger.withRecoveryCause(Ledger.RecoveryCause.None)
                .withAllocation(allocation)
                .withHeartbeat(nowMs());
        return next.withNotes(ledger.notes().withGap(ledger.gap().closedAt(next.heartbeatMs())));
    }

    /**
     * Skips the counter, but leaves the line where it was. Otherwise a second restore of the same snapshot would compute too
     * low a floor. So the limit is dated in the future, and gives up the credit that any other write would.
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
        return AllocationRules.adopt(ledger.allocation(), declared());
    }

    private long nowMs() {
        return ledger.timeAt(clockMs);
    }

    /** No clock in the lost history had reached this time. */
    private long boundAtMs() {
        return nowMs() + heartbeats.marginMs();
    }

    private long bound(Ledger copy) {
        return Math.max(
                copy.allocation().highWaterMark(), UpperBound.of(copy, clockMs).at(clockMs + heartbeats.marginMs()));
    }
}
