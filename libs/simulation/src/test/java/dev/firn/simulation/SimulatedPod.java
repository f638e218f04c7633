package dev.firn.simulation;

import dev.firn.granter.store.Holder;
import dev.firn.issuer.allocator.AllocatorStatus;
import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.issuer.allocator.IssuerEnvironment;
import dev.firn.issuer.queue.Caller;
import dev.firn.issuer.testing.MemoryCheckpointStore;
import dev.firn.issuer.transport.Deadline;
import dev.firn.issuer.transport.GrantTransport;
import dev.firn.issuer.transport.PeerTransport;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Peer;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One holder in a pod: a checkpoint, a process that may be restarted on it, and an application. */
final class SimulatedPod {
    final ResourceKey resource;
    final HolderMode mode;
    final Machine machine;
    final MemoryCheckpointStore checkpointStore = new MemoryCheckpointStore();

    private final World world;
    private final Network network;
    private final InvariantChecker checker;
    private final Holder.Pod identity;
    private final SimulatedApplication application;
    private final int number;
    private Optional<SimulatedPod> sibling;
    private SimulatedProcess process;
    private int boots;
    private Optional<byte[]> checkpointOnDisk = Optional.empty();
    private boolean stopping;
    private boolean deleted;
    private long cutOffUntilMs;
    private long cutOffFromPeersUntilMs;

    SimulatedPod(
            World world,
            Network network,
            InvariantChecker checker,
            ResourceKey resource,
            long nowMs,
            int number,
            HolderMode mode,
            Optional<SimulatedPod> sibling) {
        this.mode = mode;
        this.number = number;
        this.sibling = sibling;
        this.resource = resource;
        this.world = world;
        this.network = network;
        this.checker = checker;
        this.machine = sibling.map(it -> it.machine).orElseGet(() -> new Machine(world, nowMs));
        this.identity =
                sibling.map(it -> it.identity).orElse(new Holder.Pod(resource.namespace(), "web", "pod-" + number));
        sibling.ifPresent(first -> {
            first.sibling = Optional.of(this);
            world.faults().count(Fault.SecondJvmStarted);
        });
        this.application = new SimulatedApplication(world, checker, this);
        startProcess();
        world.scheduler().after(world.random().nextLong(1_000), this::takeTurn);
    }

    /** Kills the process, and starts another on the same checkpoint. */
    void crash() {
        process.kill();
        application.reconnect();
        startProcess();
    }

    void restartCleanly() {
        stop(this::crash);
    }

    /** Deletes the pod, and lets its sidecar stop first. */
    void terminate() {
        deleted = true;
        stop(this::kill);
    }

    void kill() {
        deleted = true;
        process.kill();
    }

    /** Restarts with a checkpoint that is missing, or has one bit wrong. */
    void loseCheckpoint() {
        byte[] bytes = checkpointStore.read().orElseThrow();
        bytes[world.random().nextInt(bytes.length)] ^=
                (byte) (1 << world.random().nextInt(8));
        restartFrom(Optional.of(bytes).filter(damaged -> world.random().oneIn(2)));
    }

    /** Restarts with whatever checkpoint had reached the disk. */
    void reboot() {
        boots++;
        restartFrom(checkpointOnDisk);
    }

    boolean hasRoomForSibling() {
        return mode == HolderMode.Embedded && sibling.isEmpty() && machine.pausedForMs() == 0;
    }

    /** Returns false unless this is one of two running JVMs of a pod. */
    boolean swapCheckpointWithSibling() {
        SimulatedPod other = sibling.filter(it -> !it.deleted && it.boots == boots && machine.pausedForMs() == 0)
                .orElse(null);
        if (other != null) {
            Optional<byte[]> own = checkpointStore.read();
            restartFrom(other.checkpointStore.read());
            other.restartFrom(own);
        }
        return other != null;
    }

    String address() {
        return "10.0.%d.%d:7410".formatted(number / 256, number % 256);
    }

    void receiveForwarded(String credential, int count, Caller peer) {
        SimulatedProcess receiver = process;
        if (world.elapsedMs() >= cutOffFromPeersUntilMs) {
            receiver.execute(() -> receiver.queue.submitForPeer(credential, count, peer));
        }
    }

    boolean holdsOrderingLease() {
        return process.queue.status().orderingRole().equals(Optional.of(AllocatorStatus.OrderingRole.Issuing));
    }

    /** Cuts it off from the operator, and a gateway at times from the other replicas too. */
    void cutOff(long durationMs) {
        cutOffUntilMs = world.elapsedMs() + durationMs;
        cutOffFromPeersUntilMs = mode == HolderMode.Gateway && world.random().oneIn(2) ? cutOffUntilMs : 0;
    }

    /** Whether its latest request failed. It may still be finishing a window whose Lease has gone to another. */
    boolean isRefused() {
        return process.queue.status().problem().isPresent();
    }

    Optional<PublicForm> form() {
        return process.allocator.form();
    }

    Optional<DrawResult> lastDraw() {
        return application.lastAnswer();
    }

    @Override
    public String toString() {
        return mode + "-" + number;
    }

    private void startProcess() {
        checkpointStore.setFull(false);
        stopping = false;
        IssuerEnvironment environment = new IssuerEnvironment(
                "boot-" + boots, machine, world.random(), world.random(), () -> ClockHealth.unknown("none"));
        PeerTransport peers = new PeerTransport() {
            @Override
            public String ownAddress() {
                return address();
            }

            @Override
            public CompletableFuture<List<DrawResult.Run>> draw(Peer peer, ResourceKey pool, int count) {
                return world.elapsedMs() < cutOffFromPeersUntilMs
                        ? new CompletableFuture<>()
                        : network.forward(peer, pool, count);
            }
        };
        process = new SimulatedProcess(
                world,
                machine,
                new IdAllocator(resource, environment, checkpointStore),
                this::send,
                Optional.of(peers).filter(it -> mode == HolderMode.Gateway));
    }

    /** As the kubelet does, it goes on when the process has stopped or its grace period is over. */
    private void stop(Runnable then) {
        if (!stopping) {
            stopping = true;
            Deadline<Boolean> grace =
                    new Deadline<>(process, world.random().oneOf(5, 2_000, 30_000), false, inTime -> then.run());
            process.queue.stop(() -> grace.accept(true));
        }
    }

    private void restartFrom(Optional<byte[]> checkpoint) {
        checkpointStore.setFull(false);
        checkpoint.ifPresentOrElse(checkpointStore::write, checkpointStore::erase);
        checkpointOnDisk = Optional.empty();
        application.forgetLastId();
        crash();
    }

    private void takeTurn() {
        if (deleted) {
            return;
        }
        boolean calm = world.faults().isHealed();
        if (machine.pausedForMs() == 0) {
            if (calm) {
                application.drawSteadily(process.queue);
            } else {
                if (world.random().oneIn(10)) {
                    checkpointOnDisk = checkpointStore.read();
                }
                application.drawWildly(process.queue);
            }
            process.queue.upkeep();
        }
        world.scheduler().after(calm ? 1_000 : world.random().between(100, 4_000), this::takeTurn);
    }

    private CompletableFuture<Reply> send(Request request) {
        if (request instanceof Request.Release release) {
            checker.grants.released(release);
        }
        CompletableFuture<Reply> answer = new CompletableFuture<>();
        if (world.elapsedMs() >= cutOffUntilMs) {
            world.log(this, request);
            SimulatedProcess sender = process;
            IdAllocator.Exchange exchange = new IdAllocator.Exchange((Request.OfHolder) request, machine.monotonicMs());
            network.send(identity, request, reply -> {
                world.log(this, reply);
                boolean late = machine.monotonicMs() - exchange.sentAtMonotonicMs() > GrantTransport.REPLY_TIMEOUT_MS;
                if (!answer.complete(reply) || late || !sender.equals(process)) {
                    deliverStray(exchange, reply);
                }
            });
        }
        return answer;
    }

    /**
     * The retry loop drops a reply that is late, repeated or meant for an earlier process. The allocator must be safe
     * without that help, so it gets each of those too.
     */
    private void deliverStray(IdAllocator.Exchange exchange, Reply reply) {
        SimulatedProcess receiver = process;
        receiver.execute(() -> receiver.allocator.accept(exchange, reply));
    }
}
