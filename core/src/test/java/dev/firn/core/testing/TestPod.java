package dev.firn.core.testing;

import dev.firn.core.issue.ClockHealth;
import dev.firn.core.issue.Draw;
import dev.firn.core.issue.Node;
import dev.firn.core.issue.Supply;
import dev.firn.core.issue.SupplyStatus;
import dev.firn.core.protocol.RefusedException;
import dev.firn.core.protocol.Reply;
import dev.firn.core.protocol.Request;
import dev.firn.core.store.Holder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** A sidecar, driven as its server would drive it. */
public final class TestPod {
    private static final long DEADLINE_MS = 30_000;

    public final FakeClock clock;
    public final MemorySlot slot = new MemorySlot();
    public ClockHealth health = ClockHealth.unknown("no time daemon");
    public String bootId = "boot-1";

    private final TestCluster cluster;
    private final Holder.Pod identity;
    private Supply supply;

    TestPod(TestCluster cluster, Holder.Pod identity) {
        this.cluster = cluster;
        this.identity = identity;
        this.clock = cluster.clock.anotherMachine();
        restart();
    }

    public Supply supply() {
        return supply;
    }

    /** Starts a new process, with no warning to the old one. */
    public void restart() {
        Node node = new Node(bootId, clock, cluster.random, cluster.random, () -> health);
        supply = new Supply(TestCluster.ORDERS, node, slot);
        freeze();
        cluster.running.add(this);
    }

    /** It talks to the operator no more, unless it is asked for IDs that it does not have. */
    public void freeze() {
        cluster.running.remove(this);
    }

    public void stop() {
        freeze();
        supply.close().ifPresent(this::send);
    }

    public Reply send(Request.OfHolder request) {
        return cluster.send(identity, request);
    }

    /** Sends the request that is due, if any, and takes its reply. */
    public void exchange(long waiting) {
        supply.poll(waiting).ifPresent(exchange -> supply.accept(exchange, send(exchange.request())));
    }

    /** Asks this replica for as much as it will give, and takes its reply. */
    public void ask(TestReplica replica) {
        Supply.Exchange exchange = supply.poll(Integer.MAX_VALUE).orElseThrow();
        supply.accept(
                exchange, replica.granter.handle(identity, exchange.request()).join());
    }

    /** Draws all that can be had at this moment, and returns how many. */
    public long drain() {
        long count = 0;
        while (draw(Integer.MAX_VALUE) instanceof Draw.Run run) {
            count += run.count();
        }
        return count;
    }

    /** One attempt, with no waiting. */
    public Draw draw(int count) {
        Draw draw = supply.draw(count);
        if (draw instanceof Draw.Run run) {
            cluster.issued.add(run);
        }
        return draw;
    }

    public long next() {
        return take(1).first();
    }

    /** Draws this many IDs, waiting as told, and returns the last run. A refusal is thrown. */
    public Draw.Run take(int count) {
        return take(count, run -> {});
    }

    public List<Long> list(int count) {
        List<Long> ids = new ArrayList<>();
        take(count, run -> LongStream.range(0, run.count()).forEach(i -> ids.add(run.first() + i * run.stride())));
        return ids;
    }

    private Draw.Run take(int count, Consumer<Draw.Run> each) {
        int left = count;
        long waitedMs = 0;
        while (true) {
            Draw draw = draw(left);
            if (draw instanceof Draw.Wait) {
                exchange(left);
                draw = draw(left);
            }
            if (draw instanceof Draw.Run run) {
                each.accept(run);
                left -= run.count();
                if (left == 0) {
                    return run;
                }
            } else if (draw instanceof Draw.Wait wait && waitedMs < DEADLINE_MS) {
                cluster.pass(wait.forMs());
                waitedMs += wait.forMs();
            } else {
                throw new RefusedException(
                        draw instanceof Draw.Wait late ? late.ifLate() : ((Draw.Refused) draw).refusal());
            }
        }
    }

    public SupplyStatus.Snowflakes snowflakes() {
        return (SupplyStatus.Snowflakes) supply.status().stock().orElseThrow();
    }
}
