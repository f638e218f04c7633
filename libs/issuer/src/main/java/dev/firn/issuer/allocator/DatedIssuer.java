package dev.firn.issuer.allocator;

import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.Period;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Issues a dated pool's IDs from the ranges of the present period, and keeps ranges of the next ready, so that midnight needs no
 * operator. It never returns to an earlier period, so its IDs rise whatever its clock does.
 */
final class DatedIssuer implements IdIssuer {
    private static final long MAX_SKEW_MS = ClockSettings.DEFAULT.maxSkewMs();
    private static final int MAX_RANGES_AHEAD = 12;

    /** When the node's clock jumps into another period, draws wait this long at most for the operator to say whether that is true. */
    private static final long MAX_TIME_CHECK_MS = 1_000;

    /**
     * The state of a dated issuer.
     *
     * @param key the period that it issues from
     * @param ahead rising ranges of the period after that
     */
    record Saved(Period period, long key, RangeIssuer.Saved ranges, List<Range> ahead, GuardedClock.State clock)
            implements Progress {
        Saved {
            ahead = List.copyOf(ahead);
        }
    }

    private final ResourceKey resource;
    private final Clock node;
    private final Period period;
    private final GuardedClock clock;
    private final RangeIssuer ranges;
    private final List<Range> ahead;
    private final Set<Long> spentKeys = new HashSet<>();
    private long key;
    private long endMs;
    private long topUpAheadAtMonotonicMs = Long.MIN_VALUE;
    private boolean followedNode = true;
    private boolean wantsTime;
    private long doubtUntilMonotonicMs = Long.MIN_VALUE;

    DatedIssuer(ResourceKey resource, IssuerEnvironment environment, Consumer<Progress> checkpoint, Saved saved) {
        this.resource = resource;
        this.node = environment.clock();
        this.period = saved.period;
        this.clock = new GuardedClock(node, saved.clock);
        this.ranges = new RangeIssuer(
                resource,
                environment,
                progress -> checkpoint.accept(saved((RangeIssuer.Saved) progress)),
                saved.ranges);
        this.ahead = new ArrayList<>(saved.ahead);
        this.key = saved.key;
        this.endMs = period.endMs(key);
    }

    /** The state before the operator's first reply is taken. */
    static Saved unused(Reply.Dated first) {
        return new Saved(
                first.period(),
                first.oldestOpenKey(),
                RangeIssuer.unused(first.form()),
                List.of(),
                new GuardedClock.State(0, 0, Long.MIN_VALUE, 0));
    }

    Period period() {
        return period;
    }

    /** Takes what a reply says of the time, and of a period that is spent. */
    void observe(Reply.Dated reply, long sentAtMonotonicMs) {
        clock.observeOperatorTime(reply.operatorNowMs(), sentAtMonotonicMs, MAX_SKEW_MS);
        moveTo(reply.oldestOpenKey());
        followClock();
        wantsTime = false;
        doubtUntilMonotonicMs = Long.MIN_VALUE;
        if (reply.outcome() instanceof Refusal refusal && refusal.is(Reason.PeriodSpent) && reply.key() >= key) {
            spentKeys.add(reply.key());
        }
    }

    @Override
    public Optional<DrawResult> draw(int count) {
        followClock();
        if (node.monotonicMs() < doubtUntilMonotonicMs && node.wallMs() >= endMs) {
            return Optional.of(new DrawResult.Wait(
                    doubtUntilMonotonicMs - node.monotonicMs(), AllocatorStatus.awaitingGrant(resource)));
        }
        return ranges.draw(count).or(() -> spent().map(DrawResult.Refused::new));
    }

    /** Takes a range of this period or the next. Any other is of no use, since the period changed while it was on its way. */
    @Override
    public Optional<Refusal> accept(Reply reply, long sentAtMonotonicMs) {
        Range range = ((RangeGrant) reply).range();
        if (period.keyOf(range.first()) == key) {
            return ranges.accept(reply, sentAtMonotonicMs);
        }
        if (period.keyOf(range.first()) == period.next(key)) {
            if (range.first() <= highWaterMark()) {
                return Optional.of(RangeIssuer.wentBack(resource, range, highWaterMark()));
            }
            if (ahead.size() < MAX_RANGES_AHEAD) {
                ahead.add(range);
            }
            topUpAheadAtMonotonicMs = node.monotonicMs() + ranges.target().periodMs();
        }
        return Optional.empty();
    }

    @Override
    public void dropThrough(long floor) {
        ranges.dropThrough(floor);
        ahead.removeIf(range -> range.last() <= floor);
    }

    @Override
    public long highWaterMark() {
        return ahead.stream().mapToLong(Range::last).reduce(ranges.highWaterMark(), Math::max);
    }

    @Override
    public boolean wantsGrant() {
        followClock();
        return wantsPresent() || wantsAhead();
    }

    /** Whether the node's clock has jumped, so that it should ask for the operator's time now. */
    boolean wantsTime() {
        return wantsTime;
    }

    /** The next period comes first unless callers lack IDs, since a pool at its rate limit would otherwise never get to it. */
    @Override
    public Request.Grant request(String token, long waiting) {
        boolean isUrgent = ranges.buffered() == 0 && (!ahead.isEmpty() || endMs - followClock() > Durations.MINUTE_MS);
        if (wantsAhead() && !(wantsPresent() && isUrgent)) {
            return new Request.Grant(
                            resource, token, OptionalInt.empty(), 0, Math.max(0, ranges.wantedIds() - bufferedAhead()))
                    .inPeriod(period.next(key));
        }
        return ranges.request(token, waiting).inPeriod(key);
    }

    /** Every ID up to this one is of a period that has ended. */
    long lastExpiredId() {
        followClock();
        return period.id(key, 0);
    }

    /** For how much longer this ID has the right date. */
    long validForMs(long id) {
        long nowMs = followClock();
        return period.keyOf(id) == key ? endMs - nowMs : 0;
    }

    /** Says that the present period has no IDs left for this holder, if so. */
    Optional<Refusal> spent() {
        return ranges.buffered() == 0 && spentKeys.contains(key)
                ? Optional.of(Refusal.periodSpent(resource, period, key))
                : Optional.empty();
    }

    @Override
    public PublicForm form() {
        return ranges.form();
    }

    @Override
    public Progress progress() {
        return saved(ranges.progress());
    }

    @Override
    public Optional<Request.Release> close(String token) {
        return ranges.close(token);
    }

    @Override
    public AllocatorStatus.Holdings holdings() {
        followClock();
        return ranges.holdings();
    }

    private boolean wantsPresent() {
        return ranges.wantsGrant() && !spentKeys.contains(key);
    }

    /** Once the period's end is within the buffer's duration, it keeps a full buffer of the next period too. */
    private boolean wantsAhead() {
        BufferTarget target = ranges.target();
        if (endMs - followClock() > target.bufferDurationMs() || spentKeys.contains(period.next(key))) {
            return false;
        }
        return ahead.isEmpty()
                || (ahead.size() < MAX_RANGES_AHEAD
                        && node.monotonicMs() >= topUpAheadAtMonotonicMs
                        && target.isBelowDemand(bufferedAhead()));
    }

    /** Moves on if the period has ended, and returns the time. */
    private long followClock() {
        long nowMs = clock.nowMs(MAX_SKEW_MS);
        if (followedNode && !clock.followsNode()) {
            wantsTime = true;
            doubtUntilMonotonicMs = node.monotonicMs() + MAX_TIME_CHECK_MS;
        }
        followedNode = clock.followsNode();
        if (nowMs >= endMs) {
            moveTo(period.keyAt(nowMs));
        }
        return nowMs;
    }

    private void moveTo(long laterKey) {
        if (laterKey > key) {
            key = laterKey;
            endMs = period.endMs(key);
            ranges.dropThrough(period.id(key, 0));
            ahead.forEach(ranges::append);
            ahead.clear();
            spentKeys.removeIf(spent -> spent < key);
        }
    }

    private long bufferedAhead() {
        return ahead.stream().mapToLong(Range::size).sum();
    }

    private Saved saved(RangeIssuer.Saved present) {
        return new Saved(period, key, present, ahead, clock.state());
    }
}
