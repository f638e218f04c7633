package dev.firn.core.issue;

import dev.firn.core.Clock;
import dev.firn.core.ResourceKey;
import dev.firn.core.protocol.Range;
import dev.firn.core.protocol.RangeGrant;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.Refusal;
import dev.firn.core.protocol.Reply;
import dev.firn.core.protocol.Request;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Issues rising IDs from a pool's ranges, and sizes the next range by demand. */
final class RangeIssuer implements Issuer {
    /** Usually it holds the current range and the next. More come when demand outgrows those. */
    static final int MAX_RANGES = 4;

    private static final int MAX_GROWTH = 8;

    /** A crash skips at most this many IDs, and at most a sixteenth of a range. */
    private static final long MAX_CHECKPOINT_LEAD = 65_536;

    /**
     * The state of a range issuer.
     *
     * @param usedThrough no higher ID has been issued
     * @param ranges rising, and not yet finished
     */
    record Saved(long usedThrough, List<Range> ranges, long bufferDurationMs) implements Progress {
        static final Saved UNUSED = new Saved(0, List.of(), 0);

        Saved {
            ranges = List.copyOf(ranges);
        }
    }

    private final ResourceKey resource;
    private final Demand demand;
    private final Consumer<Progress> checkpoint;
    private final Deque<Range> ranges;

    private long lastIssued;
    private long checkpointedThrough;
    private long bufferDurationMs;
    private long lastRangeSize;

    RangeIssuer(ResourceKey resource, Clock clock, Consumer<Progress> checkpoint, Saved saved) {
        this.resource = resource;
        this.demand = new Demand(clock);
        this.checkpoint = checkpoint;
        this.ranges = new ArrayDeque<>(saved.ranges);
        this.lastIssued = saved.usedThrough;
        this.checkpointedThrough = saved.usedThrough;
        this.bufferDurationMs = saved.bufferDurationMs;
        this.lastRangeSize = ranges.isEmpty() ? 0 : ranges.getLast().size();
        ranges.removeIf(range -> range.last() <= lastIssued);
    }

    @Override
    public Optional<Draw> draw(int count) {
        Range range = ranges.peek();
        if (range == null) {
            return Optional.empty();
        }
        long first = Math.max(range.first(), lastIssued + 1);
        int size = (int) Math.min(count, range.last() - first + 1);
        long last = first + (size - 1);
        if (last > checkpointedThrough) {
            long through = last + Math.min(range.last() - last, Math.min(range.size() / 16, MAX_CHECKPOINT_LEAD));
            checkpoint.accept(new Saved(through, List.copyOf(ranges), bufferDurationMs));
            checkpointedThrough = through;
        }
        lastIssued = last;
        demand.drawn(size);
        if (last == range.last()) {
            ranges.remove();
        }
        return Optional.of(new Draw.Run(first, size, 1));
    }

    @Override
    public Optional<Refusal> accept(Reply reply, long sentAtMonotonicMs) {
        if (!(reply instanceof RangeGrant grant)) {
            return Optional.of(Supply.redefined(resource));
        }
        long highestAccepted = ranges.isEmpty() ? lastIssued : ranges.getLast().last();
        if (grant.range().first() <= highestAccepted) {
            return Optional.of(Reason.GrantRejected.because(
                    "%s offered IDs from %d, but this pod has had IDs up to %d. If this lasts, the pool's counter went back: raise spec.start above every ID in use."
                            .formatted(resource, grant.range().first(), highestAccepted)));
        }
        if (ranges.size() < MAX_RANGES) {
            ranges.add(grant.range());
        }
        bufferDurationMs = grant.bufferDurationMs();
        lastRangeSize = grant.range().size();
        demand.granted();
        return Optional.empty();
    }

    /** When a tenth of the last range is used, or sooner if the ranges were sized for less than is now drawn. */
    @Override
    public boolean wantsGrant() {
        Range range = ranges.peek();
        return (demand.outruns(buffered(), bufferDurationMs) && ranges.size() < MAX_RANGES)
                || range == null
                || (ranges.size() == 1 && lastIssued - range.first() >= (range.size() - 1) / 10);
    }

    @Override
    public Request.Grant request(String token, long waiting) {
        double grown = (double) Math.max(lastRangeSize, buffered()) * MAX_GROWTH;
        long wanted = (long) Math.min(demand.over(bufferDurationMs), grown);
        return new Request.Grant(resource, token, OptionalInt.empty(), Math.max(0, waiting - buffered()), wanted);
    }

    @Override
    public Progress progress() {
        return new Saved(checkpointedThrough, List.copyOf(ranges), bufferDurationMs);
    }

    /** Ranges are never given back, so the next process may go on with them, from the very next ID. */
    @Override
    public Optional<Request.Release> close(String token) {
        checkpointedThrough = lastIssued;
        return Optional.empty();
    }

    @Override
    public SupplyStatus.Stock stock() {
        return new SupplyStatus.Ranges(buffered());
    }

    private long buffered() {
        long count = 0;
        for (Range range : ranges) {
            count += range.last() - Math.max(lastIssued, range.first() - 1);
        }
        return count;
    }
}
