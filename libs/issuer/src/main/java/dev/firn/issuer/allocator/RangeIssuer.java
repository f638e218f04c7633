package dev.firn.issuer.allocator;

import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Issues rising IDs from a pool's ranges, and sizes the next range by demand. */
final class RangeIssuer implements IdIssuer {
    /**
     * The most ranges that it keeps. It usually has two, but a buffer that is short gains one in each period over which
     * demand is measured.
     */
    private static final int MAX_RANGES = 16;

    /** The limit for ranges from late replies. Those may be tiny, so they must not crowd out the rest. */
    private static final int MAX_RANGES_UNASKED = 4;

    private static final int MAX_GROWTH = 8;

    /** A crash skips at most this many IDs, and at most a sixteenth of a range. */
    private static final long MAX_CHECKPOINT_LEAD = 65_536;

    /** In a large batch, up to this many IDs share one random gap, so that the batch has fewer runs. */
    private static final int MAX_RUN_WITH_GAPS = 16;

    /**
     * The state of a range issuer.
     *
     * @param usedThrough no higher ID has been issued
     * @param ranges rising, and not yet finished
     */
    record Saved(long usedThrough, List<Range> ranges, long bufferDurationMs, int randomGaps, PublicForm form)
            implements Progress {

        Saved {
            ranges = List.copyOf(ranges);
        }

        /** Counts every range as used, so that a later process issues from none of them. */
        Saved withoutRanges() {
            return new Saved(
                    ranges.stream().mapToLong(Range::last).reduce(usedThrough, Math::max),
                    List.of(),
                    bufferDurationMs,
                    randomGaps,
                    form);
        }
    }

    private final ResourceKey resource;
    private final RandomGenerator random;
    private final PublicForm form;
    private final BufferTarget target;
    private final Consumer<Progress> checkpoint;
    private final Deque<Range> ranges;

    private long lastIssued;
    private long checkpointedThrough;

    private int randomGaps;
    private long lastRangeSize;
    private boolean asked;

    RangeIssuer(ResourceKey resource, IssuerEnvironment environment, Consumer<Progress> checkpoint, Saved saved) {
        this.resource = resource;
        this.random = environment.random();
        this.form = saved.form;
        this.randomGaps = saved.randomGaps;
        this.target = new BufferTarget(environment.clock(), saved.bufferDurationMs);
        this.checkpoint = checkpoint;
        this.ranges = new ArrayDeque<>(saved.ranges);
        this.lastIssued = saved.usedThrough;
        this.checkpointedThrough = saved.usedThrough;

        this.lastRangeSize = ranges.isEmpty() ? 0 : ranges.getLast().size();
        ranges.removeIf(range -> range.last() <= lastIssued);
    }

    /** The state before a first grant is accepted. */
    static Saved unused(PublicForm form) {
        return new Saved(0, List.of(), 0, 0, form);
    }

    @Override
    public Optional<DrawResult> draw(int count) {
        Range range = ranges.peek();
        if (range == null) {
            return Optional.empty();
        }
        long left = range.sizeAbove(lastIssued);
        // With random gaps, each ID is the last number of a step. The range's last step may be shorter.
        int step = randomGaps == 0 ? 1 : (int) Math.min(left, 1 + random.nextInt(randomGaps + 1));
        int size = (int) Math.min(
                randomGaps == 0 ? count : Math.max(1, Math.min(MAX_RUN_WITH_GAPS, count / MAX_RUN_WITH_GAPS)),
                left / step);
        long stride = (long) step * range.stride();
        long first = range.last() - (left - step) * range.stride();
        long last = first + (size - 1) * stride;
        if (last > checkpointedThrough) {
            long lead = Math.min(range.size() / 16, MAX_CHECKPOINT_LEAD) * range.stride();
            long through = last + Math.min(range.last() - last, lead);
            checkpoint.accept(saved(through));
            checkpointedThrough = through;
        }
        lastIssued = last;
        target.noteDrawn((long) size * step);
        if (last == range.last()) {
            ranges.remove();
        }
        return Optional.of(new DrawResult.Run(first, size, stride));
    }

    @Override
    public Optional<Refusal> accept(Reply reply, long sentAtMonotonicMs) {
        if (!(reply instanceof RangeGrant grant) || !grant.form().equals(form)) {
            return Optional.of(IdAllocator.redefined(resource));
        }
        long highestAccepted = highWaterMark();
        if (grant.range().first() <= highestAccepted) {
            return Optional.of(wentBack(resource, grant.range(), highestAccepted));
        }
        if (ranges.size() < (asked ? MAX_RANGES : MAX_RANGES_UNASKED)) {
            ranges.add(grant.range());
        }
        asked = false;

        randomGaps = grant.randomGaps();
        lastRangeSize = grant.range().size();
        target.noteGrant(grant.bufferDurationMs());
        return Optional.empty();
    }

    @Override
    public void dropThrough(long floor) {
        lastIssued = Math.max(lastIssued, floor);
        checkpointedThrough = Math.max(checkpointedThrough, floor);
        ranges.removeIf(range -> range.last() <= floor);
    }

    @Override
    public long highWaterMark() {
        return ranges.isEmpty() ? lastIssued : ranges.getLast().last();
    }

    /** Asks for a range when a tenth of the last one is used, or sooner if demand has outgrown the buffer. */
    @Override
    public boolean wantsGrant() {
        Range range = ranges.peek();
        return (target.isShort(buffered()) && ranges.size() < MAX_RANGES)
                || range == null
                || (ranges.size() == 1 && range.size() - range.sizeAbove(lastIssued) > (range.size() - 1) / 10);
    }

    @Override
    public Request.Grant request(String token, long waiting) {
        asked = true;

        long needed = waiting + waiting * randomGaps / 2 - buffered();
        return new Request.Grant(resource, token, OptionalInt.empty(), Math.max(0, needed), wantedIds());
    }

    /** How many IDs would fill a buffer. It grows by steps, so that one burst takes no huge range. */
    long wantedIds() {
        return (long) Math.min(target.wantedIds(), (double) Math.max(lastRangeSize, buffered()) * MAX_GROWTH);
    }

    static Refusal wentBack(ResourceKey resource, Range offered, long highestAccepted) {
        return Reason.GrantRejected.because(
                "%s offered IDs from %d, but this pod has had IDs up to %d. If this lasts, the pool's counter went back: raise spec.start above every ID in use."
                        .formatted(resource, offered.first(), highestAccepted));
    }

    BufferTarget target() {
        return target;
    }

    /** Adds a range that was granted earlier, and is above all that it has. */
    void append(Range range) {
        if (range.last() > lastIssued) {
            ranges.add(range);
            lastRangeSize = range.size();
        }
    }

    @Override
    public PublicForm form() {
        return form;
    }

    @Override
    public Saved progress() {
        return saved(checkpointedThrough);
    }

    /** Ranges are never given back, so there is no release. The next process may go on from the very next ID. */
    @Override
    public Optional<Request.Release> close(String token) {
        checkpointedThrough = lastIssued;
        return Optional.empty();
    }

    @Override
    public AllocatorStatus.Holdings holdings() {
        return new AllocatorStatus.Ranges(buffered());
    }

    private Saved saved(long usedThrough) {
        return new Saved(usedThrough, List.copyOf(ranges), target.bufferDurationMs(), randomGaps, form);
    }

    long buffered() {
        long count = 0;
        for (Range range : ranges) {
            count += range.sizeAbove(lastIssued);
        }
        return count;
    }
}
