package dev.firn.granter.ledger;

import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.DatedLedger;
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
 * Moves a ledger in doubt above everything that its lost history can have granted. That is possible without knowing
 * what was granted, because every copy of a ledger bounds its own future: a pool never outruns {@code maxRate}, and no
 * lease reaches more than {@code leaseDuration} ahead. See {@link UpperBound}.
 *
 * @param spec the resource's, or the ledger's own settings if the resource has none that it could adopt. The lost
 *     history may have run under either.
 */
public record LedgerRecovery(Ledger ledger, Declaration.Valid spec, long clockMs, HeartbeatPolicy heartbeats) {
    /** The largest numbers that an INT column and JavaScript hold. */
    private static final List<Long> COMMON_WIDTHS = List.of((1L << 31) - 1, (1L << 53) - 1);

    /** Recovery that would skip a larger share of a pool waits for a person. */
    private static final int MAX_AUTOMATIC_PERCENT = 5;

    /**
     * A floor that a person chose is valid for this long. It holds only for the history that they saw, so it must not
     * come back with a snapshot.
     */
    private static final long CHOSEN_FLOOR_LIFETIME_MS = 120_000;

    public static LedgerRecovery of(
            Ledger ledger, Optional<Declaration.Valid> spec, long clockMs, HeartbeatPolicy heartbeats) {
        Declaration.Valid usable = spec.map(it -> it.keepingRateOf(ledger))
                .filter(it -> FrozenSettings.conflict(ledger.allocation(), it.settings())
                        .isEmpty())
                .filter(it -> RowHandover.of(ledger, it.settings()).isEmpty())
                .orElseGet(() -> new Declaration.Valid(ledger.allocation().settings()));
        return new LedgerRecovery(ledger, usable, clockMs, heartbeats);
    }

    public Settings declared() {
        return spec.settings();
    }

    /**
     * Where it is safe to go on: for a pool an ID that no grant has passed, and for a generator a time that no ceiling
     * has passed.
     */
    public long safeFloor() {
        return Math.max(
                Math.max(bound(ledger), bound(ledger.withAllocation(adopted()))),
                ledger.gap().bound().at(boundAtMs()));
    }

    /**
     * What the safe floor does to a pool, in raw IDs. For a dated pool that is what it does to the present period.
     *
     * @param counter where the pool stands
     * @param safeFloor where it would go on from
     * @param max its last ID
     */
    public record PoolSkip(long counter, long safeFloor, long max) {}

    /** The resource must be a pool. */
    public PoolSkip poolSkip() {
        RangeAllocation before = (RangeAllocation) DatedLedger.present(ledger.withAllocation(adopted()), nowMs());
        long after = recoverPeriods(OptionalLong.empty())
                .map(it -> DatedLedger.present(it, nowMs()).highWaterMark())
                .orElseGet(this::safeFloor);
        return new PoolSkip(
                DatedLedger.present(ledger, nowMs()).highWaterMark(),
                after,
                before.settings().max());
    }

    /** Whether the recovery may go ahead without a person's consent. */
    public boolean isAutomatic() {
        return ledger.recoveryCause() == Ledger.RecoveryCause.Rewound
                && excessiveCost().isEmpty();
    }

    /**
     * Says why a skip to the safe floor needs a person's consent, if it does. The text does not change as time passes.
     */
    public Optional<String> excessiveCost() {
        if (DatedLedger.of(ledger).isPresent()) {
            // A skip costs a dated pool nothing beyond this period, so it may be a far larger share.
            PoolSkip skip = poolSkip();
            return skip.safeFloor - skip.counter > (skip.max - skip.counter) / 2
                    ? Optional.of("a safe recovery would skip over half of the numbers left in this period")
                    : Optional.empty();
        }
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

    /** Says why a floor that a person chose cannot be used, if so. */
    public Optional<String> validateFloor(long floor) {
        if (declared() instanceof PoolSettings pool) {
            if (pool.start().isEmpty()) {
                return Optional.of("a pool without a start always recovers to the ID for today's date: leave it out");
            }
            long counter = DatedLedger.present(ledger, nowMs()).highWaterMark();
            return floor < counter
                    ? Optional.of(
                            "the counter is already at %d and is never lowered: give at least that".formatted(counter))
                    : DatedLedger.of(ledger).flatMap(dated -> dated.validateFloor(floor, nowMs()));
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
                                && validateFloor(request.floor().getAsLong()).isEmpty()));
    }

    /**
     * Writes the spec's bound into the ledger's gap, since the spec may be narrowed again while the ledger is held.
     *
     * @param pendingFloor where the ledger was about to skip to, which the lost history may have done
     */
    Ledger withSpecBoundRecorded(long pendingFloor) {
        UpperBound declared = UpperBound.of(
                ledger.withAllocation(AllocationRules.skipTo(adopted(), pendingFloor, 0, heartbeats)), clockMs);
        return UpperBound.of(ledger, clockMs).covers(declared)
                ? ledger
                : ledger.withNotes(ledger.notes().withGap(ledger.gap().covering(declared)));
    }

    /** Lets the ledger go on from where it stood, once it is known that no history was lost. */
    Ledger resume() {
        return settled(ledger.allocation().accrue(nowMs()));
    }

    /**
     * Returns the recovered ledger. A chosen floor replaces the safe one for a pool, and can only raise a generator's.
     * If a person asked for the recovery, holders are told to drop what they have, since another cluster or system may
     * have issued it.
     */
    Ledger apply(Optional<RecoveryRequest> request) {
        OptionalLong chosenFloor = request.map(RecoveryRequest::floor).orElse(OptionalLong.empty());
        Allocation recovered;
        if (adopted() instanceof WorkerAllocation workers) {
            long fenceMs = Math.max(safeFloor(), chosenFloor.orElse(0));
            recovered = new WorkerAllocation(workers.settings(), fenceMs, fenceMs, workers.usedWorkerIds());
        } else {
            recovered = recover(
                    (RangeAllocation) adopted(),
                    DatedLedger.of(ledger).isPresent() ? OptionalLong.empty() : chosenFloor);
        }
        Optional<Ledger> dated = recoverPeriods(chosenFloor);
        long floor = dated.isPresent()
                ? Math.max(ledger.floor(), chosenFloor.orElseGet(() -> poolSkip().safeFloor))
                : recovered.lowWaterMark();
        Ledger closed = settled(recovered);
        Ledger settled = dated.map(it ->
                        closed.withNotes(closed.notes().withPeriods(it.notes().periods())))
                .orElse(closed);
        // The lost history may have given the ordering lease to anyone, so the record of it says nothing.
        Ledger next = settled.withNotes(settled.notes().withOrderingLease(Optional.empty()));
        return request.isEmpty()
                ? next
                : next.withNotes(next.notes()
                        .withFloor(floor, clockMs)
                        .withReviewedAt(boundAtMs())
                        .withUnconfirmed(ledger.isUnconfirmed() && chosenFloor.isEmpty()));
    }

    /** Returns a dated pool's ledger with its periods recovered, or empty for any other. */
    private Optional<Ledger> recoverPeriods(OptionalLong chosenFloor) {
        return DatedLedger.of(ledger.withAllocation(adopted())).map(dated -> {
            long maxRate = Math.max(
                    ((PoolSettings) declared()).maxRate(), ledger.gap().bound().perSecond());
            return dated.recover(safeFloor(), maxRate, nowMs() - heartbeats.marginMs(), boundAtMs(), chosenFloor)
                    .ledger();
        });
    }

    private Ledger settled(Allocation allocation) {
        Ledger next = ledger.withRecoveryCause(Ledger.RecoveryCause.None)
                .withAllocation(allocation)
                .withHeartbeatAtLeast(nowMs());
        return next.withNotes(ledger.notes().withGap(ledger.gap().closedAt(next.heartbeatMs())));
    }

    /**
     * Skips the counter, but leaves the rate limit's line where it was. Otherwise a second restore of the same snapshot
     * would compute too low a floor. So the limit is dated in the future, and drops the excess credit as any other
     * write would.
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

    /** A time that no clock in the lost history had reached. */
    private long boundAtMs() {
        return nowMs() + heartbeats.marginMs();
    }

    private long bound(Ledger copy) {
        return Math.max(
                copy.allocation().highWaterMark(), UpperBound.of(copy, clockMs).at(clockMs + heartbeats.marginMs()));
    }
}
