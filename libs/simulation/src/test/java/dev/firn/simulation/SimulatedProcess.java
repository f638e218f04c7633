package dev.firn.simulation;

import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.issuer.queue.QueueContext;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.issuer.transport.GrantTransport;
import dev.firn.issuer.transport.PeerTransport;
import dev.firn.issuer.transport.Scheduler;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One run of a holder's process: the production queue, retry loop and allocator, on simulated time and a simulated
 * network. Its tasks wait while its machine is paused, and none runs once it has been killed.
 */
final class SimulatedProcess implements Scheduler {
    final IdAllocator allocator;
    final RequestQueue queue;

    private final World world;
    private final Machine machine;
    private boolean killed;

    SimulatedProcess(
            World world,
            Machine machine,
            IdAllocator allocator,
            GrantTransport transport,
            Optional<PeerTransport> peers) {
        this.world = world;
        this.machine = machine;
        this.allocator = allocator;
        this.queue = new RequestQueue(allocator, new QueueContext(transport, peers, this, machine));
    }

    void kill() {
        killed = true;
    }

    @Override
    public void execute(Runnable task) {
        schedule(0, task);
    }

    @Override
    public Timer schedule(long delayMs, Runnable task) {
        AtomicBoolean cancelled = new AtomicBoolean();
        world.scheduler()
                .after(
                        delayMs,
                        () -> machine.whenRunning(() -> {
                            if (!killed && !cancelled.get()) {
                                task.run();
                            }
                        }));
        return () -> cancelled.set(true);
    }
}
