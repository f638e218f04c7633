package dev.firn.granter.testing;

import dev.firn.granter.store.Holder;
import dev.firn.issuer.allocator.AllocatorStatus;
import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.issuer.allocator.IssuerEnvironment;
import dev.firn.issuer.testing.MemoryCheckpointStore;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.testing.FakeClock;
import dev.firn.model.testing.Specs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** A sidecar, driven as its server would drive it. */
public final class TestPod {
    private static final long DEADLINE_MS = 30_000;

    public final FakeClock clock;
    public final MemoryCheckpointStore checkpointStore = new MemoryCheckpointStore();
    public ClockHealth health = ClockHealth.unknown("no time daemon");
    public String bootId = "boot-1";

    private final TestCluster cluster;
    private final Holder.Pod identity;
    private IdAllocator allocator;

    TestPod(TestCluster cluster, Holder.Pod identity) {
        this.cluster = cluster;
        this.identity = identity;
        this.clock = cluster.clock.anotherMachine();
        restart();
    }

    public IdAllocator allocator() {
        return allocator;
    }

    /** Starts a new process, with no warning to the old one. */
    public void restart() {
        IssuerEnvironment node = new IssuerEnvironment(bootId, clock, cluster.random, cluster.random, () -> health);
        allocator = new IdAllocator(Specs.ORDERS, node, checkpointStore);
        freeze();
        cluster.running.add(this);
    }

    /** It talks to the operator no more, unless it is asked for IDs that it does not have. */
    public void freeze() {
        cluster.running.remove(this);
    }

    public void stop() {
        freeze();
        allocator.close().ifPresent(this::send);
    }

    public Reply send(Request.OfHolder request) {
        return cluster.send(identity, request);
    }

    /** Sends the request that is due, if any, and takes its reply. */
    public void exchange(long waiting) {
        allocator.poll(waiting).ifPresent(exchange -> allocator.accept(exchange, send(exchange.request())));
    }

    /** Asks this replica for as much as it will give, and takes its reply. */
    public void ask(TestReplica replica) {
        IdAllocator.Exchange exchange = allocator.poll(Integer.MAX_VALUE).orElseThrow();
        allocator.accept(
                exchange, replica.granter.handle(identity, exchange.request()).join());
    }

    /** Draws all that can be had at this moment, and returns how many. */
    public long drain() {
        long count = 0;
        while (draw(Integer.MAX_VALUE) instanceof DrawResult.Run run) {
            count += run.count();
        }
        return count;
    }

    /** One attempt, with no waiting. */
    public DrawResult draw(int count) {
        DrawResult draw = allocator.draw(count);
        if (draw instanceof DrawResult.Run run) {
            cluster.issued.add(run);
        }
        return draw;
    }

    public long next() {
        return take(1).first();
    }

    /** Draws this many IDs, waiting as told, and returns the last run. A refusal is thrown. */
    public DrawResult.Run take(int count) {
        return take(count, run -> {});
    }

    public List<Long> list(int count) {
        List<Long> ids = new ArrayList<>();
        take(count, run -> LongStream.range(0, run.count()).forEach(i -> ids.add(run.first() + i * run.stride())));
        return ids;
    }

    private DrawResult.Run take(int count, Consumer<DrawResult.Run> each) {
        int left = count;
        long waitedMs = 0;
        while (true) {
            DrawResult draw = draw(left);
            if (draw instanceof DrawResult.Wait) {
                exchange(left);
                draw = draw(left);
            }
            if (draw instanceof DrawResult.Run run) {
                each.accept(run);
                left -= run.count();
                if (left == 0) {
                    return run;
                }
            } else if (draw instanceof DrawResult.Wait wait && waitedMs < DEADLINE_MS) {
                cluster.pass(wait.forMs());
                waitedMs += wait.forMs();
            } else {
                throw new RefusedException(
                        draw instanceof DrawResult.Wait late ? late.ifLate() : ((DrawResult.Refused) draw).refusal());
            }
        }
    }

    public AllocatorStatus.Snowflakes snowflakes() {
        return (AllocatorStatus.Snowflakes) allocator.status().holdings().orElseThrow();
    }
}
