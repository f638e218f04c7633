package dev.firn.issuer.allocator;

import dev.firn.model.Clock;

/**
 * The time that snowflakes and dated IDs are stamped with: the node's clock while it agrees with the operator's, and otherwise
 * monotonic time from the last reading that did.
 */
final class GuardedClock {
    /**
     * The clock's state in a checkpoint. Each offset is added to the monotonic clock, so it holds across a restart
     * within one boot.
     *
     * @param operatorLowMs the lowest offset that the operator's time can have
     * @param operatorHighMs the highest such offset
     * @param goodOffsetMs the offset of the node's time when it last agreed with the operator's
     * @param highestWallMs the latest node time that agreed
     */
    record State(long operatorLowMs, long operatorHighMs, long goodOffsetMs, long highestWallMs) {}

    private final Clock clock;
    private long operatorLowMs;
    private long operatorHighMs;
    private long goodOffsetMs;
    private long highestWallMs;
    private boolean followsNode = true;
    private long behindMs;
    private long rollbacks;

    GuardedClock(Clock clock, State state) {
        this.clock = clock;
        this.operatorLowMs = state.operatorLowMs;
        this.operatorHighMs = state.operatorHighMs;
        this.goodOffsetMs = state.goodOffsetMs;
        this.highestWallMs = state.highestWallMs;
    }

    State state() {
        return new State(operatorLowMs, operatorHighMs, goodOffsetMs, highestWallMs);
    }

    /**
     * Takes the operator's time from a grant. The operator read its clock at some moment between the request and now.
     */
    void observeOperatorTime(long operatorNowMs, long sentAtMonotonicMs, long maxSkewMs) {
        operatorLowMs = operatorNowMs - clock.monotonicMs();
        operatorHighMs = operatorNowMs - sentAtMonotonicMs;
        if (!agrees(goodOffsetMs, maxSkewMs)) {
            goodOffsetMs = operatorLowMs;
        }
    }

    long nowMs(long maxSkewMs) {
        long wallMs = clock.wallMs();
        long monotonicMs = clock.monotonicMs();
        followsNode = agrees(wallMs - monotonicMs, maxSkewMs);
        if (followsNode) {
            goodOffsetMs = wallMs - monotonicMs;
            highestWallMs = Math.max(highestWallMs, wallMs);
        }
        if (behindMs == 0 && wallMs < highestWallMs) {
            rollbacks++;
        }
        behindMs = Math.max(0, highestWallMs - wallMs);
        return monotonicMs + goodOffsetMs;
    }

    /** Whether the node's clock agreed with the operator's at the last reading. */
    boolean followsNode() {
        return followsNode;
    }

    /** How far the node's clock has yet to go to make up a step back, as of the last reading. */
    long behindMs() {
        return behindMs;
    }

    long rollbacks() {
        return rollbacks;
    }

    private boolean agrees(long offsetMs, long maxSkewMs) {
        return offsetMs >= operatorLowMs - maxSkewMs && offsetMs <= operatorHighMs + maxSkewMs;
    }
}
