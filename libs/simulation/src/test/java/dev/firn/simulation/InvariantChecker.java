package dev.firn.simulation;

import dev.firn.granter.ledger.SkewCheckedClock;
import dev.firn.granter.store.Ledger;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.testing.IssuedIds;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Range;
import dev.firn.model.settings.Durations;
import dev.firn.model.testing.OrderChecker;
import java.util.Optional;
import java.util.OptionalLong;

/** Holds every draw against the promises. A breach is an {@link AssertionError} whose first word names its kind. */
final class InvariantChecker {
    final GrantOverlapChecker grants = new GrantOverlapChecker();

    private final ApiServer api;
    private final GitSpec spec;
    private final IssuedIds issued = new IssuedIds();

    private Optional<OrderChecker> order;
    private long events;
    private boolean mustDateTruly;
    private boolean mustServe;
    private boolean mustNotSkip;
    private long floor;
    private Optional<PublicForm> form = Optional.empty();
    private long ids;
    private long recoveries;
    private long fingerprint;

    InvariantChecker(ApiServer api, GitSpec spec) {
        this.api = api;
        this.spec = spec;
        this.order = Optional.of(new OrderChecker()).filter(it -> spec.isAlwaysGloballyOrdered());
    }

    /** From now on the calls of all pods must be in one order. */
    void demandOrder() {
        order = order.or(() -> Optional.of(new OrderChecker()));
    }

    boolean demandsOrder() {
        return order.isPresent();
    }

    /** Numbers the starts and ends of calls, since many fall in one simulated millisecond. */
    long nextEvent() {
        return ++events;
    }

    void recordCall(long calledAtEvent, DrawResult.Run run) {
        order.ifPresent(history -> history.record(calledAtEvent, nextEvent(), run.first(), run.last()));
    }

    void requireOrder() {
        order.flatMap(OrderChecker::violation).ifPresent(violation -> {
            throw new AssertionError("GlobalOrder: " + violation);
        });
    }

    /** A steady application uses a small share of even the smallest layout, so that a lead can drain. */
    int secondsPerSteadyId() {
        return spec.layout().isPresent() ? 4 : 1;
    }

    /** Whether a draw that yields no ID is a breach. */
    void demandService(boolean demanded) {
        mustServe = demanded;
    }

    /** From now on a dated ID must have the date of its draw, within the clocks' skew. */
    void demandTrueDates() {
        mustDateTruly = true;
    }

    /** From now on a recovery that skips anything is a breach. */
    void forbidSkips() {
        mustNotSkip = true;
    }

    /** From now on an ID up to this one is a breach. */
    void demandAbove(long id) {
        floor = id;
    }

    void leafIssued(Range block) {
        issued.add(new DrawResult.Run(block.first(), (int) block.size(), 1));
        grants.reserved(block);
    }

    /** Call it when a pod has no ID at hand. */
    void checkShortage(SimulatedPod pod) {
        if (mustServe) {
            throw new AssertionError("Outage: %s had no ID at hand".formatted(pod));
        }
    }

    /** Picks the shard for a request. If it may be wrong, it is sometimes missing, or given to a resource with none. */
    OptionalLong pickShard(SeededRandom random, boolean mayBeWrong) {
        boolean isWrong = mayBeWrong && spec.triesShards() && random.oneIn(8);
        return (spec.shardBits() > 0) != isWrong ? OptionalLong.of(random.nextLong(64)) : OptionalLong.empty();
    }

    /**
     * Checks that a run is in its caller's shard, and returns it as it would be in shard 0. That must be unique too, since
     * the Java client moves IDs between shards.
     */
    DrawResult.Run checkShard(SimulatedPod sidecar, DrawResult.Run run, OptionalLong shard) {
        long shards = 1L << spec.shardBits();
        require(shard.isPresent() == (shards > 1), "Shard: %s should have refused, and issued %s", sidecar, run);
        long remainder = shard.orElse(0) % shards;
        require(
                run.first() % shards == remainder && run.stride() % shards == 0,
                "Shard: %s issued %s outside the caller's",
                sidecar,
                run);
        return new DrawResult.Run(run.first() - remainder, run.count(), run.stride());
    }

    /** {@code previousId} is the pod's last, or 0 if it has lost its checkpoint since. */
    void check(SimulatedPod sidecar, DrawResult.Run run, int asked, long previousId) {
        require(run.count() >= 1 && run.count() <= asked, "Count: %s answered %s", sidecar, run);
        require(run.first() > 0 && run.last() >= run.first(), "Bounds: %s issued %s", sidecar, run);
        // A pool's runs differ in stride, and no other pod may have what lies between their IDs either.
        issued.add(
                spec.layout().isPresent()
                        ? run
                        : new DrawResult.Run(run.first(), Math.toIntExact(run.last() - run.first() + 1), 1));
        ids += run.count();
        // Distinct raw IDs have distinct public ones only under one form.
        form = form.or(sidecar::form);
        require(form.equals(sidecar.form()), "Form: %s encoded %s differently", sidecar, run);
        require(run.first() > floor, "Floor: %s issued %s", sidecar, run);
        require(run.first() > previousId, "Order: %s went back to %s", sidecar, run);
        if (spec.layout().isPresent()) {
            require(spec.generatorContains(run), "Bounds: %s issued %s", sidecar, run);
            long latestMs = api.latestMs() + SkewCheckedClock.MAX_SKEW_MS + spec.longestLeaseMs();
            require(stampMs(run) < latestMs, "Future: %s stamped %s beyond any lease", sidecar, run);
        } else {
            require(spec.poolContains(run), "Bounds: %s issued %s", sidecar, run);
            spec.period().filter(period -> mustDateTruly).ifPresent(period -> {
                long key = period.keyOf(run.first());
                require(
                        key >= period.keyAt(api.nowMs() - SkewCheckedClock.MAX_SKEW_MS)
                                && key <= period.keyAt(api.nowMs() + SkewCheckedClock.MAX_SKEW_MS),
                        "Date: %s issued %s",
                        sidecar,
                        run);
            });
        }
        fingerprint = 31 * (31 * fingerprint + run.last()) + api.nowMs();
    }

    /** Whether a sidecar serves. A generator must also be extended, and stamp truly to within the time since it drew. */
    boolean servesTruly(SimulatedPod sidecar) {
        long toleranceMs = (secondsPerSteadyId() + 2) * Durations.SECOND_MS;
        return sidecar.lastDraw().orElse(null) instanceof DrawResult.Run run
                && (spec.layout().isEmpty()
                        || (!sidecar.isRefused() && Math.abs(stampMs(run) - api.nowMs()) <= toleranceMs));
    }

    void recovered(ResourceKey resource, Ledger before, Ledger after) {
        if (resource.equals(api.resource())) {
            recoveries++;
            if (mustNotSkip
                    && after.allocation().lowWaterMark() != before.allocation().lowWaterMark()) {
                throw new AssertionError("Skip: %s became %s".formatted(before, after));
            }
        }
    }

    long recoveries() {
        return recoveries;
    }

    long ids() {
        return ids;
    }

    /** Of every ID and when it was drawn. */
    long fingerprint() {
        return fingerprint;
    }

    private long stampMs(DrawResult.Run run) {
        return spec.layout()
                .orElseThrow()
                .decode(run.last())
                .orElseThrow()
                .time()
                .toEpochMilli();
    }

    private static void require(boolean kept, String breach, SimulatedPod sidecar, DrawResult draw) {
        if (!kept) {
            throw new AssertionError(breach.formatted(sidecar, draw));
        }
    }
}
