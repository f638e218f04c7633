package dev.firn.bench;

import java.util.concurrent.atomic.AtomicLong;
import me.ahoo.cosid.segment.IdSegmentDistributor;
import me.ahoo.cosid.segment.IdSegmentDistributorDefinition;
import me.ahoo.cosid.segment.SegmentChainId;
import me.ahoo.cosid.segment.grouped.DefaultGroupedIdSegmentDistributor;
import me.ahoo.cosid.segment.grouped.date.YearMonthDayGroupBySupplier;

/**
 * Gives CosId its segments from a counter in the same process, with no delay, so that CosId is measured at its fastest.
 */
final class InMemorySegmentDistributor implements IdSegmentDistributor {
    private final AtomicLong maxId = new AtomicLong();
    private final long step;

    private InMemorySegmentDistributor(long step) {
        this.step = step;
    }

    static SegmentChainId withStep(long step) {
        return new SegmentChainId(new InMemorySegmentDistributor(step));
    }

    /** Returns a chain whose numbers start again each day. */
    static SegmentChainId countingByDay(long step) {
        return new SegmentChainId(new DefaultGroupedIdSegmentDistributor(
                new YearMonthDayGroupBySupplier("yyyyMMdd"),
                new IdSegmentDistributorDefinition("bench", "daily", 0, step),
                day -> new InMemorySegmentDistributor(step)));
    }

    @Override
    public String getNamespace() {
        return "bench";
    }

    @Override
    public String getName() {
        return "step-" + step;
    }

    @Override
    public long getStep() {
        return step;
    }

    @Override
    public long nextMaxId(long count) {
        return maxId.addAndGet(count);
    }
}
