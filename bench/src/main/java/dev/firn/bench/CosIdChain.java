package dev.firn.bench;

import java.util.concurrent.atomic.AtomicLong;
import me.ahoo.cosid.segment.IdSegmentDistributor;
import me.ahoo.cosid.segment.SegmentChainId;

/** CosId at its best: its segments come from a counter in the same process, with no delay. */
final class CosIdChain implements IdSegmentDistributor {
    private final AtomicLong maxId = new AtomicLong();
    private final long step;

    private CosIdChain(long step) {
        this.step = step;
    }

    static SegmentChainId withStep(long step) {
        return new SegmentChainId(new CosIdChain(step));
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
