package dev.firn.issuer.allocator;

import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.Window;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.Layout;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/**
 * Issues rising snowflakes from the ticks of its windows. A tick is the layout's unit of time, and each is checkpointed
 * before its first ID is issued.
 */
final class SnowflakeIssuer implements IdIssuer {
    /** How much lost time a paced issuer may make up at once, so that coarse timers cost no throughput. */
    private static final long PACE_BURST_NS = 50_000_000;

    /** The least time between extensions that are asked for early. */
    private static final long EARLY_EXTENSION_GAP_MS = 1_000;

    /**
     * The state of a snowflake issuer.
     *
     * @param grant the latest
     * @param earlier a window still being finished, since the grant's floor is ahead
     * @param lastTick no later tick has been issued from
     */
    record Saved(WorkerGrant grant, Optional<Window> earlier, long lastTick, GuardedClock.State clock)
            implements Progress {}

    private final ResourceKey resource;
    private final IssuerEnvironment environment;
    private final Consumer<Progress> checkpoint;
    private final Layout layout;
    private final GuardedClock guardedClock;
    private final Refusal sequenceFull;

    private WorkerGrant grant;
    private Optional<Window> earlier;

    private long lastTick;
    private int workerId;
    private int nextSequence;
    private boolean callersWaited;
    private long nextPacedTickAtNs;

    private long requestedAtMonotonicMs;
    private long extendAtMonotonicMs;
    private long extendAtTick;
    private boolean followedNodeWhenAsked = true;

    /** Starts after the saved tick, and asks for an extension at once. */
    SnowflakeIssuer(ResourceKey resource, IssuerEnvironment environment, Consumer<Progress> checkpoint, Saved saved) {
        this.resource = resource;
        this.environment = environment;
        this.checkpoint = checkpoint;
        this.layout = saved.grant.layout();
        this.guardedClock = new GuardedClock(environment.clock(), saved.clock);
        this.sequenceFull = Reason.Overloaded.because(
                "%s yields %d IDs per %s in one pod, and callers want more. Draw more slowly, or use a pool."
                        .formatted(resource, layout.idsPerTick(), Durations.format(layout.tickMs())));
        this.grant = saved.grant;
        this.earlier = saved.earlier;
        this.lastTick = saved.lastTick;
        this.nextSequence = layout.idsPerTick();
        this.nextPacedTickAtNs = environment.clock().monotonicNs();
        this.requestedAtMonotonicMs = environment.clock().monotonicMs();
        this.extendAtMonotonicMs = requestedAtMonotonicMs;
    }

    /** The state before a first grant is accepted. Tick 0 counts as used, since it holds the ID 0. */
    static Saved unused(WorkerGrant first) {
        return new Saved(withoutTicks(first), Optional.empty(), 0, new GuardedClock.State(0, 0, Long.MIN_VALUE, 0));
    }

    @Override
    public Optional<DrawResult> draw(int count) {
        long nowTick = nowTick();
        Optional<DrawResult> objection = checkClock();
        if (objection.isPresent()) {
            return objection;
        }
        if (nowTick > lastTick || nextSequence == layout.idsPerTick()) {
            long wanted = Math.max(nowTick, lastTick + 1);
            Window window = windowFor(wanted);
            long tick = Math.max(wanted, window.firstTick(layout));
            if (tick >= window.endTick(layout)) {
                return layout.startMs(tick) >= layout.endMs()
                        ? Optional.of(new DrawResult.Refused(Refusal.layoutSpent(resource, layout)))
                        : Optional.empty();
            }
            boolean borrowed = tick == lastTick + 1 && tick > nowTick;
            long waitNs = pace(borrowed
                    && (tick - nowTick) * layout.tickMs() > grant.clock().maxLeadMs());
            if (waitNs > 0) {
                callersWaited = true;
                long untilNextTickMs = layout.startMs(nowTick + 1) - nowMs();
                return Optional.of(
                        new DrawResult.Wait(Math.max(1, Math.min(waitNs / 1_000_000, untilNextTickMs)), sequenceFull));
            }
            checkpoint.accept(new Saved(grant, earlier, tick, guardedClock.state()));
            lastTick = tick;
            workerId = window.workerId();
            // A random start keeps id % n even at low traffic. Under load every sequence number is needed.
            nextSequence = borrowed || callersWaited ? 0 : environment.random().nextInt(layout.idsPerTick());
            callersWaited = false;
        }
        int size = Math.min(count, layout.idsPerTick() - nextSequence);
        DrawResult run = new DrawResult.Run(layout.id(lastTick, workerId, nextSequence), size, layout.stride());
        nextSequence += size;
        return Optional.of(run);
    }

    @Override
    public Optional<Refusal> accept(Reply reply, long sentAtMonotonicMs) {
        if (!(reply instanceof WorkerGrant next)
                || !next.layout().equals(layout)
                || !next.form().equals(form())) {
            return Optional.of(IdAllocator.redefined(resource));
        }
        guardedClock.observeOperatorTime(
                next.operatorNowMs(), sentAtMonotonicMs, next.clock().maxSkewMs());
        // A late reply may carry an older window, which is still valid but of no use.
        if (next.window().ceilingMs() >= grant.window().ceilingMs()
                || !next.ledgerUid().equals(grant.ledgerUid())) {
            long wanted = Math.max(nowTick(), lastTick + 1);
            earlier = Optional.of(windowFor(wanted))
                    .filter(window -> wanted < window.endTick(layout) && !window.isEmpty(layout))
                    .filter(window -> Math.max(wanted, window.firstTick(layout))
                            < next.window().firstTick(layout));
            grant = next;
        }
        long periodMs = grant.leaseDurationMs() / 10;
        extendAtMonotonicMs = sentAtMonotonicMs
                + periodMs
                - periodMs / 10
                + environment.random().nextLong(periodMs / 5 + 1);
        long fromTick = Math.max(Math.max(nowTick(), lastTick), grant.window().firstTick(layout));
        extendAtTick = fromTick + (grant.window().endTick(layout) - fromTick) / 2;
        return Optional.empty();
    }

    @Override
    public void dropThrough(long floorMs) {
        long lastVoidTick = layout.firstTickFrom(floorMs) - 1;
        if (lastVoidTick >= lastTick) {
            lastTick = lastVoidTick;
            nextSequence = layout.idsPerTick();
        }
    }

    @Override
    public long highWaterMark() {
        return grant.window().ceilingMs();
    }

    /**
     * Asks for an extension when a tenth of the lease has passed. It asks sooner if half the window is used, or to
     * check a jump of the node's clock.
     */
    @Override
    public boolean wantsGrant() {
        long monotonicMs = environment.clock().monotonicMs();
        boolean early =
                Math.max(nowTick(), lastTick) >= extendAtTick || (followedNodeWhenAsked && !guardedClock.followsNode());
        followedNodeWhenAsked |= guardedClock.followsNode();
        return monotonicMs >= extendAtMonotonicMs
                || (early && monotonicMs - requestedAtMonotonicMs >= EARLY_EXTENSION_GAP_MS);
    }

    @Override
    public Request.Grant request(String token, long waiting) {
        requestedAtMonotonicMs = environment.clock().monotonicMs();
        extendAtMonotonicMs = requestedAtMonotonicMs; // Stays due until a grant arrives.
        followedNodeWhenAsked = guardedClock.followsNode();
        return new Request.Grant(resource, token, OptionalInt.of(grant.window().workerId()), 0, 0);
    }

    @Override
    public PublicForm form() {
        return grant.form();
    }

    @Override
    public Progress progress() {
        return new Saved(grant, earlier, lastTick, guardedClock.state());
    }

    @Override
    public Optional<Request.Release> close(String token) {
        grant = withoutTicks(grant);
        earlier = Optional.empty();
        nextSequence = layout.idsPerTick();
        return Optional.of(new Request.Release(
                resource, token, OptionalInt.of(grant.window().workerId()), layout.startMs(lastTick + 1)));
    }

    @Override
    public AllocatorStatus.Holdings holdings() {
        long nowMs = nowMs();
        long wanted = Math.max(layout.tickAt(nowMs), lastTick + 1);
        Window window = windowFor(wanted);
        boolean usable = Math.max(wanted, window.firstTick(layout)) < window.endTick(layout);
        return new AllocatorStatus.Snowflakes(
                layout,
                usable ? Optional.of(window) : Optional.empty(),
                usable ? Math.max(0, grant.window().ceilingMs() - nowMs) : 0,
                Math.max(0, layout.startMs(lastTick) - nowMs),
                guardedClock.followsNode(),
                guardedClock.rollbacks());
    }

    /** Picks the earlier window until that is finished or the latest grant's window has begun. */
    private Window windowFor(long tick) {
        return earlier.filter(window ->
                        tick < Math.min(window.endTick(layout), grant.window().firstTick(layout)))
                .orElse(grant.window());
    }

    /**
     * Lets ticks open no faster than monotonic time once they are over {@code maxLead} ahead. It returns the wait in
     * nanoseconds, or 0 and counts the tick as opened.
     */
    private long pace(boolean beyondLead) {
        long nowNs = environment.clock().monotonicNs();
        if (beyondLead && nowNs < nextPacedTickAtNs) {
            return nextPacedTickAtNs - nowNs;
        }
        long fromNs = beyondLead ? Math.max(nextPacedTickAtNs, nowNs - PACE_BURST_NS) : nowNs;
        nextPacedTickAtNs = fromNs + layout.tickMs() * 1_000_000;
        return 0;
    }

    private Optional<DrawResult> checkClock() {
        ClockSettings settings = grant.clock();
        if (settings.requireSync() && environment.health().get().state() != ClockHealth.State.Synchronized) {
            return Optional.of(new DrawResult.Refused(Reason.ClockUnsynchronized.because(
                    "%s has clock.requireSync, and this node's clock is not known to be synchronized (%s). Fix the node's time daemon."
                            .formatted(resource, environment.health().get().detail()))));
        }
        long behindMs = guardedClock.behindMs();
        if (behindMs == 0 || settings.onRollback() == ClockSettings.OnRollback.Continue) {
            return Optional.empty();
        }
        Refusal refusal = Reason.ClockRolledBack.because(
                "This node's clock stepped back and is %d ms behind. Wait for it to catch up, or set clock.onRollback of %s to Continue."
                        .formatted(behindMs, resource));
        return Optional.of(
                settings.onRollback() == ClockSettings.OnRollback.Wait && behindMs <= settings.maxWaitMs()
                        ? new DrawResult.Wait(behindMs, refusal)
                        : new DrawResult.Refused(refusal));
    }

    private long nowMs() {
        return guardedClock.nowMs(grant.clock().maxSkewMs());
    }

    private long nowTick() {
        return layout.tickAt(nowMs());
    }

    private static WorkerGrant withoutTicks(WorkerGrant grant) {
        return new WorkerGrant(
                grant.ledgerUid(),
                grant.token(),
                new Window(grant.window().workerId(), 0, 0),
                grant.layout(),
                grant.clock(),
                grant.leaseDurationMs(),
                grant.operatorNowMs(),
                grant.form());
    }
}
