package dev.firn.sidecar.dispense;

import dev.firn.core.Clock;
import dev.firn.core.ResourceKey;
import dev.firn.core.encode.Codec;
import dev.firn.core.issue.Draw;
import dev.firn.core.issue.Supply;
import dev.firn.core.issue.SupplyStatus;
import dev.firn.core.metrics.Histogram;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.Refusal;
import dev.firn.core.protocol.Reply;
import dev.firn.core.protocol.WorkerGrant;
import dev.firn.core.settings.Layout;
import dev.firn.sidecar.log.Log;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Serves one resource's callers, first come first served, and keeps its {@link Supply} stocked. */
public final class Dispenser {
    /** The longest that a caller waits for its IDs. */
    private static final long MAX_WAIT_MS = 5_000;

    private static final int MAX_WAITING_CALLERS = 2_048;

    /** After this many draws, other work gets a turn on the loop. */
    private static final int MAX_DRAWS_PER_TURN = 256;

    /** How long a stop waits for a grant that is on its way, which the release would otherwise overtake. */
    private static final long IN_FLIGHT_GRACE_MS = 3_000;

    private record Order(Caller caller, int count, boolean oneRun, long arrivedAtMonotonicNs, Batch batch) {
        int missing() {
            return count - batch.size();
        }
    }

    private final Supply supply;
    private final OperatorCalls operator;
    private final Clock clock;
    private final ResourceKey resource;
    private final ChangeLog changes;
    private final Alarm alarm;
    private final Histogram durations;
    private final Tally tally;
    private final Deque<Order> queue = new ArrayDeque<>();

    private @Nullable Codec codec;
    private long missingIds;
    private Future<?> inFlight = Future.succeededFuture();
    private boolean hasStarted;
    private boolean serving;
    private boolean stopping;

    public Dispenser(Supply supply, OperatorCalls operator, Vertx vertx, Clock clock, Histogram durations, Log log) {
        this.durations = durations;
        this.tally = new Tally(clock.monotonicMs());
        this.supply = supply;
        this.operator = operator;
        this.clock = clock;
        this.resource = supply.status().resource();
        this.changes = new ChangeLog(resource, log);
        this.alarm = new Alarm(vertx, clock, this::serve);
        this.hasStarted = supply.status().stock().isPresent();
    }

    /** One ID each for up to {@code count} requests, if some are at hand and nobody is waiting. On null, {@link #order} them. */
    public Draw.@Nullable Run drawAtOnce(int count) {
        long startNs = clock.monotonicNs();
        if (stopping || !queue.isEmpty() || !(supply.draw(count) instanceof Draw.Run run)) {
            return null;
        }
        tally.issued(run.count());
        durations.observe(clock.monotonicNs() - startNs, run.count());
        fetch();
        return run;
    }

    /** Answers before it returns, unless the caller has to wait. */
    public void order(int count, Caller caller) {
        order(count, false, caller);
    }

    /** As {@link #order}, but the batch is one run, and may be shorter. */
    public void orderRun(int maxCount, Caller caller) {
        order(maxCount, true, caller);
    }

    /** Ask only once it has had a grant. */
    public Codec codec() {
        if (codec == null) {
            codec = new Codec(supply.form().orElseThrow());
        }
        return codec;
    }

    /** Empty for a pool, and before the first grant. */
    public Optional<Layout> layout() {
        return status().stock().orElse(null) instanceof SupplyStatus.Snowflakes snowflakes
                ? Optional.of(snowflakes.layout())
                : Optional.empty();
    }

    /** 0 for a generator. */
    public long buffered() {
        return status().stock().orElse(null) instanceof SupplyStatus.Ranges ranges ? ranges.buffered() : 0;
    }

    private void order(int count, boolean oneRun, Caller caller) {
        if (count < 1 || count > Batch.MAX_IDS) {
            throw new IllegalArgumentException("count is " + count + ", but must be 1 to " + Batch.MAX_IDS);
        }
        if (stopping) {
            refuse(caller, Supply.STOPPING);
        } else if (queue.size() == MAX_WAITING_CALLERS) {
            refuse(
                    caller,
                    Reason.Overloaded.because("%d callers are already waiting for %s. Retry, or ask for batches."
                            .formatted(queue.size(), resource)));
        } else {
            queue.add(new Order(caller, count, oneRun, clock.monotonicNs(), new Batch(this::codec)));
            missingIds += count;
            // With others ahead of it, a wake-up is already due.
            if (queue.size() == 1) {
                serve();
            }
        }
    }

    public SupplyStatus status() {
        return supply.status();
    }

    public Tally tally() {
        return tally;
    }

    public int waitingCallers() {
        return queue.size();
    }

    /** Whether it has ever had a grant, in this process or in the one whose checkpoint it resumed. */
    boolean hasStarted() {
        return hasStarted;
    }

    /** Call it at least once a second. */
    void upkeep() {
        if (!stopping) {
            fetch();
            changes.noteSupply(supply.status());
            changes.noteCallers(tally);
            tally.sampleRate(clock.monotonicMs());
        }
    }

    /** Issues nothing from now on. Completes when the release, if there is one, is answered or given up. */
    Future<?> stop() {
        stopping = true;
        while (!queue.isEmpty()) {
            refuse(dequeue().caller, Supply.STOPPING);
        }
        return inFlight.timeout(IN_FLIGHT_GRACE_MS, TimeUnit.MILLISECONDS)
                .transform(either -> supply.close()
                        .map(release -> operator.release(release).onSuccess(changes::noteRelease))
                        .orElseGet(Future::succeededFuture));
    }

    private void serve() {
        // Answering a caller may bring in its next request, which the running loop will reach.
        if (serving) {
            return;
        }
        serving = true;
        try {
            drawForQueue();
        } finally {
            serving = false;
        }
        fetch();
    }

    /** Leaves the queue empty or the alarm set. */
    private void drawForQueue() {
        for (int draws = 0; !queue.isEmpty(); draws++) {
            if (draws == MAX_DRAWS_PER_TURN) {
                alarm.ringNextTurn();
                return;
            }
            Order order = queue.element();
            if (order.caller.isGone()) {
                dequeue();
                continue;
            }
            Draw draw = supply.draw(order.missing());
            if (draw instanceof Draw.Run run) {
                fill(order, run);
            } else if (draw instanceof Draw.Refused refused) {
                refuse(dequeue().caller, refused.refusal());
            } else if (draw instanceof Draw.Wait wait) {
                long leftMs =
                        MAX_WAIT_MS - TimeUnit.NANOSECONDS.toMillis(clock.monotonicNs() - order.arrivedAtMonotonicNs);
                if (leftMs > 0) {
                    dropCallersThatLeft();
                    alarm.ringWithin(Math.min(wait.forMs(), leftMs));
                    return;
                }
                refuse(dequeue().caller, wait.ifLate());
            }
        }
    }

    /** Each would keep its closed connection in memory until it came to the front. */
    private void dropCallersThatLeft() {
        if (queue.removeIf(order -> order.caller.isGone())) {
            missingIds = queue.stream().mapToLong(Order::missing).sum();
        }
    }

    private void fill(Order order, Draw.Run run) {
        order.batch.add(run);
        missingIds -= run.count();
        if (order.missing() == 0 || order.oneRun) {
            tally.issued(order.batch.size());
            dequeue().caller.receive(order.batch);
        }
    }

    private Order dequeue() {
        Order order = queue.remove();
        missingIds -= order.missing();
        long waitedNs = clock.monotonicNs() - order.arrivedAtMonotonicNs;
        tally.waited(waitedNs);
        durations.observe(waitedNs, 1);
        return order;
    }

    private void refuse(Caller caller, Refusal refusal) {
        tally.refused(refusal);
        caller.refuse(refusal);
    }

    private void fetch() {
        if (!stopping) {
            supply.poll(missingIds)
                    .ifPresent(exchange -> inFlight =
                            operator.send(exchange.request()).andThen((reply, never) -> accept(exchange, reply)));
        }
    }

    private void accept(Supply.Exchange exchange, Reply reply) {
        supply.accept(exchange, reply);
        SupplyStatus status = supply.status();
        hasStarted |= status.isStocked();
        tally.exchanged(status.problem().isEmpty());
        if (reply instanceof WorkerGrant grant) {
            tally.heard(grant.operatorNowMs(), clock.wallMs(), clock.monotonicMs() - exchange.sentAtMonotonicMs());
        }
        changes.noteSupply(status);
        if (status.problem().isPresent()) {
            alarm.ringWithin(supply.retryInMs() + 1);
        }
        serve();
    }
}
