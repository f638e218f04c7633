package dev.firn.test;

import dev.firn.client.FirnBuilder;
import dev.firn.client.Problem;
import dev.firn.client.SidecarStatus;
import dev.firn.granter.Granter;
import dev.firn.granter.store.Holder;
import dev.firn.issuer.allocator.AllocatorStatus;
import dev.firn.issuer.allocator.CheckpointStore;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.issuer.allocator.IssuerEnvironment;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.settings.Kind;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Draws from one resource's {@link IdAllocator}, and fetches its grants on the caller's thread. */
final class BlockingAllocator {
    /** A test never resumes from a checkpoint, so this store keeps nothing. */
    private static final CheckpointStore NO_CHECKPOINT = new CheckpointStore() {
        @Override
        public Optional<byte[]> read() {
            return Optional.empty();
        }

        @Override
        public void write(byte[] bytes) {}
    };

    private final IdAllocator allocator;
    private final Granter granter;
    private final Holder.Pod holder;
    private final Clock clock;

    BlockingAllocator(ResourceKey resource, Granter granter, Clock clock) {
        Random random = new Random();
        this.allocator = new IdAllocator(
                resource,
                new IssuerEnvironment("test", clock, random, random, () -> TestSubstitutes.CLOCK_HEALTH),
                NO_CHECKPOINT);
        this.granter = granter;
        this.holder = new Holder.Pod(resource.namespace(), "firn-test", "firn-test");
        this.clock = clock;
    }

    /** Returns the next ID. It waits up to the client's default timeout, and then throws {@link RefusedException}. */
    long next() {
        long deadlineMs = clock.monotonicMs() + FirnBuilder.DEFAULT_TIMEOUT.toMillis();
        while (true) {
            fetchGrantIfWanted();
            DrawResult draw = allocator.draw(1);
            if (draw instanceof DrawResult.Run run) {
                return run.first();
            }
            if (draw instanceof DrawResult.Refused refused) {
                throw new RefusedException(refused.refusal());
            }
            DrawResult.Wait wait = (DrawResult.Wait) draw;
            long leftMs = deadlineMs - clock.monotonicMs();
            if (leftMs <= 0 || Thread.currentThread().isInterrupted()) {
                throw new RefusedException(wait.ifLate());
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(Math.min(leftMs, wait.forMs())));
        }
    }

    SidecarStatus.Name status(Kind kind) {
        fetchGrantIfWanted();
        AllocatorStatus status = allocator.status();
        return new SidecarStatus.Name(
                status.hasIds(),
                Optional.of(kind.name()),
                status.problem().map(refusal -> new Problem(refusal.reason(), refusal.detail())));
    }

    /**
     * Fetches a grant if the allocator wants one. That takes no I/O, so other threads wait on this monitor rather than
     * on a timer.
     */
    private synchronized void fetchGrantIfWanted() {
        allocator
                .poll(0)
                .ifPresent(exchange -> allocator.accept(
                        exchange, granter.handle(holder, exchange.request()).join()));
    }
}
