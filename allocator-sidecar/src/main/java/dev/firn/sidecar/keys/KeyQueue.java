package dev.firn.sidecar.keys;

import dev.firn.issuer.queue.Batch;
import dev.firn.issuer.queue.Caller;
import dev.firn.issuer.transport.Scheduler;
import dev.firn.model.Clock;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import java.util.ArrayDeque;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.function.BiConsumer;

/**
 * One key's requests for one resource. The resource's own queue serves in order of arrival, so a key that filled it would get
 * nearly all IDs while they are short. Only a few of a key's requests are in there at a time, and the rest are held here.
 */
final class KeyQueue {
    /** A request weighs as much as it has IDs, up to half of this. So two large batches fit, or many single IDs. */
    private static final int MAX_QUEUED_WEIGHT = 1_000;

    /** A request that has been held for this long is refused when its turn comes. */
    private static final long MAX_HELD_MS = 60_000;

    private static final Refusal HELD_TOO_LONG = Reason.KeyRateLimited.because(
            "The request waited too long behind others of its key. Retry, or ask for fewer IDs.");

    private final Queue<Request> held = new ArrayDeque<>();
    private final KeyUsage key;
    private final Scheduler scheduler;
    private final Clock clock;
    private int queuedWeight;
    private boolean advancing;

    KeyQueue(KeyUsage key, Scheduler scheduler, Clock clock) {
        this.key = key;
        this.scheduler = scheduler;
        this.clock = clock;
    }

    /** Takes a request that the key has admitted. {@code submit} puts it into the resource's queue. */
    void add(int count, Caller caller, BiConsumer<Integer, Caller> submit) {
        held.add(new Request(count, caller, submit));
        advance();
    }

    void refuseHeld(Refusal refusal) {
        List<Request> refused = List.copyOf(held);
        held.clear();
        refused.forEach(request -> request.turnDown(refusal));
    }

    private void advance() {
        // A request may be answered while it is submitted, and the loop that is running then goes on.
        if (advancing) {
            return;
        }
        advancing = true;
        try {
            while (!held.isEmpty() && queuedWeight + held.element().weight() <= MAX_QUEUED_WEIGHT) {
                held.remove().takeTurn();
            }
        } finally {
            advancing = false;
        }
    }

    /** It counts against its key until it is answered, refused, or found to be gone. */
    private final class Request implements Caller {
        private final long arrivedAtMonotonicMs = clock.monotonicMs();
        private final int count;
        private final Caller caller;
        private final BiConsumer<Integer, Caller> submit;
        private boolean queued;

        Request(int count, Caller caller, BiConsumer<Integer, Caller> submit) {
            this.count = count;
            this.caller = caller;
            this.submit = submit;
        }

        @Override
        public void receive(Batch batch) {
            leaveQueue(batch.size());
            caller.receive(batch);
            advance();
        }

        /** The held requests share the refusal, or each would wait in turn only to learn the same. A bad request, such as one with no shard, says nothing of the others. */
        @Override
        public void refuse(Refusal refusal) {
            leaveQueue(0);
            if (!refusal.is(Reason.BadRequest)) {
                refuseHeld(refusal);
            }
            caller.refuse(key.counted(refusal));
            advance();
        }

        @Override
        public OptionalLong shard() {
            return caller.shard();
        }

        @Override
        public boolean isGone() {
            boolean gone = caller.isGone();
            if (gone && queued) {
                leaveQueue(0);
                // The resource's queue asks this while it goes through its requests, and must not be added to
                // meanwhile.
                scheduler.execute(KeyQueue.this::advance);
            }
            return gone;
        }

        int weight() {
            return Math.min(count, MAX_QUEUED_WEIGHT / 2);
        }

        void takeTurn() {
            if (clock.monotonicMs() - arrivedAtMonotonicMs > MAX_HELD_MS) {
                turnDown(HELD_TOO_LONG);
            } else {
                queued = true;
                queuedWeight += weight();
                submit.accept(count, this);
            }
        }

        void turnDown(Refusal refusal) {
            key.endRequest(count, 0);
            if (!caller.isGone()) {
                caller.refuse(key.counted(refusal));
            }
        }

        private void leaveQueue(int issued) {
            if (queued) {
                queued = false;
                queuedWeight -= weight();
                key.endRequest(count, issued);
            }
        }
    }
}
