package dev.firn.granter.store;

import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.Period;
import dev.firn.model.settings.PoolSettings;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Reads a dated pool's ledger as one small pool for each period.
 *
 * <p>The ledger's own counter is no ID here. It counts the numbers of all periods together, so heartbeats, marks and the rate limit
 * work as in any pool. Beside that, a period's number never passes a line that depends only on the time and {@code maxRate}. A
 * recovery skips to the lower of those two bounds.
 */
public record DatedLedger(Ledger ledger, Period period) {
    /** A period grants for this long after its end, for holders whose clocks are behind. */
    private static final long CLOSES_LATE_MS = Durations.MINUTE_MS;

    /** A ledger's allocation as users see it. For a dated pool that is the period at this time, and otherwise the allocation itself. */
    public static Allocation present(Ledger ledger, long nowMs) {
        return of(ledger)
                .<Allocation>map(dated -> dated.ranges(dated.period.keyAt(nowMs), nowMs))
                .orElse(ledger.allocation());
    }

    /** Returns empty for any other kind of ledger. */
    public static Optional<DatedLedger> of(Ledger ledger) {
        return ledger.allocation().settings() instanceof PoolSettings pool
                ? pool.period().map(period -> new DatedLedger(ledger, period))
                : Optional.empty();
    }

    public long oldestOpenKey(long nowMs) {
        return period.keyAt(nowMs - CLOSES_LATE_MS);
    }

    public long newestOpenKey(long nowMs) {
        return period.keyAt(nowMs + Period.OPENS_EARLY_MS);
    }

    /** Says why a person's number cannot be the highest ID in use, if it cannot. A number with only zeros after its date can. */
    public Optional<String> validateFloor(long id, long nowMs) {
        return period.isKey(period.keyOf(id)) && period.keyOf(id) <= newestOpenKey(nowMs)
                ? Optional.empty()
                : Optional.of(
                        "%d is no raw ID that this dated pool can have issued by now: give its date and number, as in %d"
                                .formatted(id, period.id(period.keyAt(nowMs), 1)));
    }

    /** The period as a pool of raw IDs, whose credit is what both the rate limit and the period's line allow now. */
    public RangeAllocation ranges(long key, long nowMs) {
        PoolSettings pool = total().settings();
        CommonSettings common = new CommonSettings(
                List.of(), List.of(), EncodingSettings.PLAIN, pool.common().cluster());
        PoolSettings settings = new PoolSettings(
                OptionalLong.of(period.id(key, 1)),
                period.id(key, period.capacity()),
                pool.maxRate(),
                pool.stepMin(),
                pool.stepMax(),
                pool.bufferDurationMs(),
                pool.randomGaps(),
                Optional.empty(),
                common);
        long credit = Math.max(0, Math.min(total().credit(), lineAt(key, nowMs, pool.maxRate()) - number(key)));
        return new RangeAllocation(settings, period.id(key, number(key)), period.id(key, number(key)) + credit, nowMs);
    }

    /** Records that the period's IDs are reserved up to this one. */
    public DatedLedger advanceTo(long id) {
        long key = period.keyOf(id);
        long added = period.numberOf(id) - number(key);
        RangeAllocation next = total().advanceTo(total().counter() + added);
        return added == 0
                ? this
                : with(ledger.withAllocation(next), counters().with(key, period.numberOf(id), next.counter()));
    }

    /** The highest raw ID that may have been granted. */
    public long highestId() {
        return counters().numbers().entrySet().stream()
                .mapToLong(it -> period.id(it.getKey(), it.getValue()))
                .reduce(ledger.notes().floor(), Math::max);
    }

    /**
     * Moves each period that a lost history can have granted from above all that it can have granted. Later periods are untouched.
     *
     * @param safeTotal a count that the ledger's own counter never passed in that history
     * @param maxRate the highest that it can have had
     * @param fromMs a time that no clock was before when it ended
     * @param untilMs a time that no clock in it had reached
     * @param chosenFloor a person's word for the highest ID. It stands for its own period and all before
     */
    public DatedLedger recover(long safeTotal, long maxRate, long fromMs, long untilMs, OptionalLong chosenFloor) {
        PeriodCounters next = counters();
        // A copy may be from another branch of history, which split the same count differently among the periods.
        boolean isCopy = ledger.gap().isOpen() && ledger.gap().cause() == HistoryGap.Cause.Replacement;
        long unseen = isCopy || chosenFloor.isPresent()
                ? period.capacity()
                : Math.min(period.capacity(), safeTotal - counters().total());
        for (long key = oldestOpenKey(fromMs); key <= newestOpenKey(untilMs); key = period.next(key)) {
            long safe = Math.min(number(key) + unseen, lineAt(key, untilMs, maxRate));
            next = next.with(key, key > period.keyOf(chosenFloor.orElse(0)) ? safe : 0, safeTotal);
        }
        return with(ledger, next);
    }

    /** The period's last used number. The ledger's floor uses up all that lies below it. */
    private long number(long key) {
        long belowFloor = Math.min(period.capacity(), ledger.notes().floor() - period.id(key, 0));
        return Math.max(belowFloor, counters().numberOf(key, period.capacity()));
    }

    /** The highest number that may be granted by this time. It is an hour's worth of the rate until the period begins, and then rises. */
    private long lineAt(long key, long timeMs, long maxRate) {
        long seconds = (Math.max(0, timeMs - period.startMs(key)) + Durations.HOUR_MS) / 1_000;
        return seconds > period.capacity() / maxRate ? period.capacity() : seconds * maxRate;
    }

    private RangeAllocation total() {
        return (RangeAllocation) ledger.allocation();
    }

    private PeriodCounters counters() {
        return ledger.notes().periods();
    }

    private DatedLedger with(Ledger base, PeriodCounters next) {
        return new DatedLedger(base.withNotes(base.notes().withPeriods(next)), period);
    }
}
