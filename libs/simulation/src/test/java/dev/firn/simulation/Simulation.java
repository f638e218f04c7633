package dev.firn.simulation;

import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.model.protocol.Reason;
import dev.firn.model.settings.Durations;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;

/** One seeded run: faults, then healing with a demand for progress, then an outage that pods must ride out, then a staged event. */
public final class Simulation {
    static final Consumer<String> NO_TRACE = line -> {};

    private static final long FAULTS_FOR_MS = 12 * Durations.MINUTE_MS;
    private static final long LONGEST_FAULT_MS = 5 * Durations.MINUTE_MS;
    private static final long PROGRESS_DEADLINE_MS = 30 * Durations.MINUTE_MS;
    private static final long OUTAGE_MS = 8 * Durations.MINUTE_MS;

    /** Silences the queues' log. The logging system forgets the level of a logger that nothing refers to. */
    private static final Logger PRODUCTION_LOG = Logger.getLogger("dev.firn");

    static {
        PRODUCTION_LOG.setLevel(Level.OFF);
    }

    private final World world;
    private final SimulatedScheduler scheduler = new SimulatedScheduler();
    private final Cluster cluster;

    private Simulation(long seed, Consumer<String> trace) {
        SeededRandom random = new SeededRandom(seed);
        world = new World(scheduler, random, new Faults(random), trace);
        cluster = new Cluster(world);
    }

    static Outcome run(long seed, Consumer<String> trace) {
        Simulation simulation = new Simulation(seed, trace);
        Optional<Throwable> breach = simulation.scheduler.run(simulation::script);
        InvariantChecker checker = simulation.cluster.checker;
        return new Outcome(
                breach,
                checker.ids(),
                checker.recoveries(),
                simulation.world.faults().counts(),
                checker.fingerprint());
    }

    /** What this seed breaks, if anything. It uses only JDK types, to cross class loaders. */
    public static Optional<String> breach(long seed, boolean alsoAfterHealing) {
        Simulation simulation = new Simulation(seed, NO_TRACE);
        return simulation
                .scheduler
                .run(alsoAfterHealing ? simulation::script : simulation::injectFaults)
                .map(Throwable::getMessage);
    }

    private void script() {
        injectFaults();
        heal();
        if (cluster.spec
                .layout()
                .filter(layout -> layout.endMs() <= cluster.api.nowMs())
                .isPresent()) {
            awaitAll("refuse a spent layout", it -> it.lastDraw().orElse(null) instanceof DrawResult.Refused);
        } else if (cluster.spec.period().isPresent() && cluster.spec.isSmall()) {
            awaitAll(
                    "serve, or refuse a spent period",
                    it -> cluster.checker.servesTruly(it)
                            || (it.lastDraw().orElse(null) instanceof DrawResult.Refused refused
                                    && refused.refusal().is(Reason.PeriodSpent)));
        } else {
            awaitAll("serve with true stamps", cluster.checker::servesTruly);
            // A pool with global order is promised no IDs without the operator.
            if (!cluster.spec.isGloballyOrdered()) {
                rideOutOutage();
                cluster.checker.demandService(false);
            }
            settle();
            new StagedScenarios(world, cluster).runOne();
        }
        cluster.checker.grants.requireDisjoint();
        cluster.checker.requireOrder();
    }

    private void injectFaults() {
        long meanGapMs = world.random().oneOf(4_000, 12_000, 40_000);
        while (world.elapsedMs() < FAULTS_FOR_MS) {
            scheduler.sleep(world.random().nextLong(2 * meanGapMs));
            world.faults().pickTimed().filter(cluster::inject).ifPresent(fault -> {
                world.log("fault", fault);
                world.faults().count(fault);
            });
        }
        cluster.checker.grants.requireDisjoint();
        cluster.checker.requireOrder();
    }

    private void heal() {
        world.log("script", "healing");
        world.faults().heal();
        cluster.correctClocks();

        scheduler.sleep(LONGEST_FAULT_MS);
        await("the administrator to finish", () -> !cluster.administrator.isBusy());
        await("a restored spec to be read", () -> !cluster.backups.isSpecUnread());
        cluster.spec.relax();
        cluster.administrator.apply();
        cluster.redeploy();
        // After steps back of the control plane's clock, a ledger's time takes twice as long to meet it again.
        scheduler.sleep(2 * (cluster.api.latestMs() - cluster.api.nowMs()));
    }

    private void settle() {
        scheduler.sleep(Durations.MINUTE_MS);
        await(
                "the ledger to settle",
                () -> cluster.api.ledger().filter(this::isSettled).isPresent());
        scheduler.sleep(
                cluster.spec.layout().isPresent() || cluster.spec.isGloballyOrdered()
                        ? 2 * Durations.MINUTE_MS
                        : 10 * Durations.MINUTE_MS);
        awaitAll("serve with true stamps", cluster.checker::servesTruly);
    }

    private void rideOutOutage() {
        settle();
        world.log("script", "outage");
        cluster.checker.demandService(true);
        cluster.checker.demandTrueDates();
        cluster.api.goDown(OUTAGE_MS);
        cluster.stopOperator(OUTAGE_MS);
        scheduler.sleep(OUTAGE_MS);
    }

    private boolean isSettled(Ledger ledger) {
        return ledger.recoveryCause() == Ledger.RecoveryCause.None
                && ledger.allocation().settings().equals(cluster.spec.settings())
                && !(ledger.allocation() instanceof WorkerAllocation workers
                        && workers.fenceMs() > cluster.api.nowMs());
    }

    private void awaitAll(String what, Predicate<SimulatedPod> condition) {
        await("every pod to " + what, () -> cluster.sidecars.stream().allMatch(condition));
    }

    private void await(String what, BooleanSupplier condition) {
        long deadlineMs = world.elapsedMs() + PROGRESS_DEADLINE_MS;
        while (!condition.getAsBoolean()) {
            if (world.elapsedMs() > deadlineMs) {
                throw new AssertionError("Progress: waited in vain for %s. Last draws: %s"
                        .formatted(
                                what,
                                cluster.sidecars.stream()
                                        .map(SimulatedPod::lastDraw)
                                        .toList()));
            }
            scheduler.sleep(10_000);
        }
    }
}
