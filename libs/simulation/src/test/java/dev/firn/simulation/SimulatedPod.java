package dev.firn.simulation;

import dev.firn.granter.store.Holder;
import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.issuer.allocator.IssuerEnvironment;
import dev.firn.issuer.testing.MemoryCheckpointStore;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** A pod: the production supply, and an application that draws from it. */
final class SimulatedPod {
    private static final long TIMEOUT_MS = 5_000;
    private static final int MAX_RUNS_PER_TURN = 64;

    final ResourceKey resource;
    final Machine machine;
    final MemoryCheckpointStore checkpointStore = new MemoryCheckpointStore();

    private final World world;
    private final Network network;
    private final InvariantChecker checker;
    private final Holder.Pod pod;
    private final boolean greedy;

    private IdAllocator allocator;
    private int boots;
    private Optional<byte[]> checkpointOnDisk = Optional.empty();
    private boolean gone;
    private long cutOffUntilMs;
    private long lastId;
    private Optional<DrawResult> lastDraw = Optional.empty();
    private long turns;

    SimulatedPod(World world, Network network, InvariantChecker checker, ResourceKey resource, long nowMs, int number) {
        this.resource = resource;
        this.world = world;
        this.network = network;
        this.checker = checker;
        this.machine = new Machine(world, nowMs);
        this.pod = new Holder.Pod(resource.namespace(), "web", "pod-" + number);
        this.greedy = !world.random().oneIn(4);
        restart();
        world.scheduler().after(world.random().nextLong(1_000), this::takeTurn);
    }

    /** A new process on the same checkpoint. Replies to the old one still reach it. */
    void restart() {
        checkpointStore.setFull(false);
        IssuerEnvironment node = new IssuerEnvironment(
                "boot-" + boots, machine, world.random(), world.random(), () -> ClockHealth.unknown("none"));
        allocator = new IdAllocator(resource, node, checkpointStore);
    }

    void close() {
        allocator.close().ifPresent(release -> {
            checker.grants.released(release);
            send(release, released -> {});
        });
    }

    void kill() {
        gone = true;
    }

    /** The checkpoint is missing, or has one bit wrong. */
    void loseCheckpoint() {
        byte[] bytes = checkpointStore.read().orElseThrow();
        bytes[world.random().nextInt(bytes.length)] ^=
                (byte) (1 << world.random().nextInt(8));
        restartFrom(Optional.of(bytes).filter(damaged -> world.random().oneIn(2)));
    }

    /** The checkpoint is whatever had reached the disk. */
    void reboot() {
        boots++;
        restartFrom(checkpointOnDisk);
    }

    void cutOff(long durationMs) {
        cutOffUntilMs = world.elapsedMs() + durationMs;
    }

    /** Whether its latest request failed. It may still be finishing a window whose Lease has gone to another. */
    boolean isRefused() {
        return allocator.status().problem().isPresent();
    }

    Optional<PublicForm> form() {
        return allocator.form();
    }

    Optional<DrawResult> lastDraw() {
        return lastDraw;
    }

    @Override
    public String toString() {
        return pod.uid();
    }

    private void restartFrom(Optional<byte[]> checkpoint) {
        checkpointStore.setFull(false);
        checkpoint.ifPresentOrElse(checkpointStore::write, checkpointStore::erase);
        checkpointOnDisk = Optional.empty();
        lastId = 0;
        restart();
    }

    private void takeTurn() {
        if (gone) {
            return;
        }
        boolean calm = world.faults().isHealed();
        if (machine.pausedForMs() == 0) {
            poll(calm ? drawSteadily() : drawWildly());
        }
        world.scheduler().after(calm ? 1_000 : world.random().between(100, 4_000), this::takeTurn);
    }

    /** Returns how many IDs it still wants. */
    private int drawWildly() {
        if (world.random().oneIn(10)) {
            checkpointOnDisk = checkpointStore.read();
        }
        int wanted = greedy ? 10_000_000 : (int) world.random().between(1, 3);
        for (int runs = 0;
                runs < MAX_RUNS_PER_TURN && wanted > 0 && draw(wanted) instanceof DrawResult.Run run;
                runs++) {
            wanted -= run.count();
        }
        return wanted;
    }

    private int drawSteadily() {
        return turns++ % checker.secondsPerSteadyId() != 0 || draw(1) instanceof DrawResult.Run ? 0 : 1;
    }

    private DrawResult draw(int count) {
        DrawResult draw = allocator.draw(count);
        checker.check(this, draw, count, lastId);
        if (draw instanceof DrawResult.Run run) {
            world.log(this, run);
            lastId = run.last();
        }
        lastDraw = Optional.of(draw);
        return draw;
    }

    private void poll(long waiting) {
        allocator.poll(waiting).ifPresent(exchange -> {
            AtomicBoolean answered = new AtomicBoolean();
            Consumer<Reply> accept = reply -> machine.whenRunning(() -> {
                world.log(this, reply);
                answered.set(true);
                allocator.accept(exchange, reply);
            });
            send(exchange.request(), accept);
            world.scheduler().after(TIMEOUT_MS, () -> {
                if (!answered.get()) {
                    accept.accept(Reason.OperatorUnavailable.because("Timed out."));
                }
            });
        });
    }

    private void send(Request request, Consumer<Reply> onReply) {
        if (world.elapsedMs() >= cutOffUntilMs) {
            world.log(this, request);
            network.send(pod, request, onReply);
        }
    }
}
