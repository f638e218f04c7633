package dev.firn.simulation;

import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.queue.Batch;
import dev.firn.issuer.queue.Caller;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.settings.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Draws IDs from one process's queue by every path that the servers use, and shows each answer to the checker. */
final class SimulatedApplication {
    private static final int MAX_RUNS_PER_TURN = 64;
    private static final int MAX_WAITING_CALLERS = 3;

    /** The queue's own limit is 60 s. The rest is for the drift of the machine's clock. */
    private static final long MAX_WAIT_MS = 63_000;

    private final World world;
    private final InvariantChecker checker;
    private final SimulatedPod pod;
    private final boolean greedy;
    private final SeededRandom shards;
    private final List<WaitingCaller> waiting = new ArrayList<>();
    private long lastId;
    private Optional<DrawResult> lastAnswer = Optional.empty();
    private long turns;

    SimulatedApplication(World world, InvariantChecker checker, SimulatedPod pod) {
        this.world = world;
        this.checker = checker;
        this.pod = pod;
        this.shards = world.random().streamFor("shard");
        this.greedy = !world.random().oneIn(4);
    }

    Optional<DrawResult> lastAnswer() {
        return lastAnswer;
    }

    /** The sidecar's process has died, and taken the open requests with it. */
    void reconnect() {
        waiting.clear();
    }

    /** IDs need not rise across the loss of a checkpoint. */
    void forgetLastId() {
        lastId = 0;
    }

    /** Draws all that is at hand or a few IDs, and sometimes leaves a request waiting for the rest. */
    void drawWildly(RequestQueue queue) {
        SeededRandom random = world.random();
        checkWaits();
        // Under global order a greedy caller would keep every buffer empty, and leave no old ID to issue out of order.
        int wanted = greedy && !checker.demandsOrder() ? 10_000_000 : (int) random.between(1, 3);
        for (int runs = 0; runs < MAX_RUNS_PER_TURN && wanted > 0; runs++) {
            OptionalLong shard = checker.pickShard(shards, true);
            DrawResult.Run run = queue.drawAtOnce(wanted, shard);
            if (run == null) {
                break;
            }
            record(run, wanted, shard, checker.nextEvent());
            wanted -= run.count();
        }
        if (wanted > 0 && waiting.size() < MAX_WAITING_CALLERS && random.oneIn(2)) {
            int count = (int) Math.min(wanted, random.oneOf(1, random.anyScaleUpTo(500), Batch.MAX_IDS));
            long patienceMs = random.oneIn(20) ? Durations.HOUR_MS : random.anyScaleUpTo(2_000);
            switch (random.nextInt(3)) {
                case 0 ->
                    queue.submit(count, new WaitingCaller(count, count, patienceMs, checker.pickShard(shards, true)));
                case 1 ->
                    queue.submitUpTo(count, new WaitingCaller(1, count, patienceMs, checker.pickShard(shards, true)));
                default ->
                    queue.submitForOneRun(
                            count, new WaitingCaller(1, count, patienceMs, checker.pickShard(shards, true)));
            }
        }
    }

    void drawSteadily(RequestQueue queue) {
        checkWaits();
        if (turns++ % checker.secondsPerSteadyId() == 0) {
            OptionalLong shard = checker.pickShard(shards, false);
            DrawResult.Run run = queue.drawAtOnce(1, shard);
            if (run != null) {
                record(run, 1, shard, checker.nextEvent());
            } else {
                checker.checkShortage(pod);
                queue.submit(1, new WaitingCaller(1, 1, Durations.HOUR_MS, shard));
            }
        }
    }

    private void checkWaits() {
        waiting.removeIf(WaitingCaller::isGone);
        for (WaitingCaller caller : waiting) {
            if (pod.machine.runningMs() - caller.sinceRunningMs > MAX_WAIT_MS) {
                throw new AssertionError("Wait: %s left a caller unanswered".formatted(pod));
            }
        }
    }

    private void record(DrawResult.Run served, int asked, OptionalLong shard, long calledAtEvent) {
        world.log(pod, served);
        DrawResult.Run run = checker.checkShard(pod, served, shard);
        checker.check(pod, run, asked, lastId);
        checker.recordCall(calledAtEvent, run);
        lastId = run.last();
        lastAnswer = Optional.of(run);
    }

    private final class WaitingCaller implements Caller {
        private final int minCount;
        private final int maxCount;
        private final long leavesAtMs;
        private final OptionalLong shard;
        private final long calledAtEvent = checker.nextEvent();
        private final long sinceRunningMs = pod.machine.runningMs();

        WaitingCaller(int minCount, int maxCount, long patienceMs, OptionalLong shard) {
            this.shard = shard;
            this.minCount = minCount;
            this.maxCount = maxCount;
            this.leavesAtMs = world.elapsedMs() + patienceMs;
            waiting.add(this);
        }

        @Override
        public void receive(Batch batch) {
            leaveQueue();
            batch.runs().forEach(run -> record(run, maxCount, shard, calledAtEvent));
            if (batch.size() < minCount || batch.size() > maxCount) {
                throw new AssertionError("Count: %s answered %d of %d".formatted(pod, batch.size(), maxCount));
            }
        }

        @Override
        public void refuse(Refusal refusal) {
            leaveQueue();
            lastAnswer = Optional.of(new DrawResult.Refused(refusal));
        }

        @Override
        public boolean isGone() {
            return world.elapsedMs() > leavesAtMs;
        }

        @Override
        public OptionalLong shard() {
            return shard;
        }

        private void leaveQueue() {
            if (!waiting.remove(this) && !isGone()) {
                throw new AssertionError("Count: %s answered a caller twice".formatted(pod));
            }
        }
    }
}
