package dev.firn.simulation;

import dev.firn.granter.store.MemoryStore;
import dev.firn.model.protocol.OrderingLeaseNotice;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Events whose promises hold only while pods can reach the operator, and so are staged once the faults have ended. */
record StagedScenarios(World world, Cluster cluster) {
    private static final long OUTAGE_MS = 4 * Durations.MINUTE_MS;

    /** The time for the requests of a handover to travel and be written. */
    private static final long HANDOVER_MS = 1_000;

    void runOne() {
        List<Fault> possible = new ArrayList<>();
        if (hasStart()) {
            possible.add(Fault.StartRaised);
        }
        if (cluster.api.leader.isVisible()
                && (cluster.spec.countsFromStart() || cluster.spec.layout().isPresent())) {
            possible.addAll(List.of(Fault.OperatorDownAlone, Fault.EtcdSwappedQuickly));
        }
        if (cluster.spec.isGloballyOrdered()) {
            // A swap of etcd's data beneath a running control plane is outside the promise of order.
            possible.remove(Fault.EtcdSwappedQuickly);
            possible.addAll(List.of(Fault.OrderingLeaseHolderKilled, Fault.OrderingLeaseHolderStopped));
        } else if (cluster.spec.mayBeGloballyOrdered() && world.random().oneIn(2)) {
            possible.add(Fault.OrderingMadeGlobal);
        }
        if (possible.isEmpty()) {
            return;
        }
        Fault scenario = world.random().pick(possible);
        world.log("script", scenario);
        world.faults().count(scenario);
        switch (scenario) {
            case StartRaised -> raiseStart();
            case OperatorDownAlone -> stopOperatorAlone();
            case OrderingMadeGlobal -> makeOrderingGlobal();
            case OrderingLeaseHolderKilled ->
                removeLeaseHolder(SimulatedPod::kill, OrderingLeaseNotice.DURATION_MS + HANDOVER_MS);
            case OrderingLeaseHolderStopped ->
                removeLeaseHolder(SimulatedPod::terminate, OrderingLeaseNotice.POLL_MS + HANDOVER_MS);
            default -> swapEtcd();
        }
        sleep(3 * Durations.MINUTE_MS);
    }

    private boolean hasStart() {
        return cluster.spec.countsFromStart() && cluster.spec.period().isEmpty();
    }

    private void raiseStart() {
        long start = widen();
        while (cluster.api.ledger().orElseThrow().floor() < start - 1 && world.elapsedMs() < Durations.HOUR_MS * 24) {
            sleep(1_000);
        }
        sleep(Request.CheckIn.HEARD_WITHIN_MS);
        cluster.checker.demandAbove(start - 1);
    }

    /** The pods that were drawing keep running, so each must drop its ranges by itself. */
    private void makeOrderingGlobal() {
        cluster.spec.order(Ordering.Global);
        cluster.administrator.apply();
        while (!cluster.api.ledger().orElseThrow().allocation().settings().equals(cluster.spec.settings())
                && world.elapsedMs() < Durations.HOUR_MS * 24) {
            sleep(1_000);
        }
        cluster.startPod();
        sleep(Request.CheckIn.HEARD_WITHIN_MS);
        cluster.checker.demandOrder();
    }

    private void removeLeaseHolder(Consumer<SimulatedPod> removal, long limitMs) {
        cluster.startPod();
        sleep(5_000);
        SimulatedPod holder = cluster.sidecars.stream()
                .filter(SimulatedPod::holdsOrderingLease)
                .findFirst()
                .orElseThrow(() -> new AssertionError("Handover: no gateway holds the ordering lease"));
        removal.accept(holder);
        cluster.sidecars.remove(holder);
        sleep(limitMs);
        if (cluster.sidecars.stream().noneMatch(SimulatedPod::holdsOrderingLease)) {
            throw new AssertionError("Handover: no gateway took the ordering lease within %d ms".formatted(limitMs));
        }
    }

    private void stopOperatorAlone() {
        cluster.checker.forbidSkips();
        cluster.stopOperator(OUTAGE_MS);
        sleep(OUTAGE_MS);
        cluster.startPod();
    }

    /** The leader stays, the replicas forget, and the pod that was granted to is gone. Only other pods can tell. */
    private void swapEtcd() {
        List<MemoryStore.Snapshot> snapshot = cluster.backups.snapshotAll();
        world.random().pick(cluster.sidecars).terminate();
        if (hasStart() && world.random().oneIn(2)) {
            world.faults().count(Fault.SpecChangeUndone);
            widen();
        }
        sleep(Durations.MINUTE_MS);
        SimulatedPod passing = cluster.startPod();
        sleep(2 * Durations.MINUTE_MS);
        if (cluster.sidecars.size() > 2) {
            passing.kill();
        }

        long downMs = world.random().between(10_000, OUTAGE_MS);
        cluster.stopOperator(downMs);
        sleep(5_000);
        cluster.api.restore(snapshot, false);
        cluster.startPod();
        sleep(downMs);
    }

    /** Returns the new {@code start}. */
    private long widen() {
        long start = cluster.api.highestReached() + 1_000_000_000;
        cluster.spec.startAt(start);
        cluster.administrator.apply();
        return start;
    }

    private void sleep(long durationMs) {
        world.scheduler().sleep(durationMs);
    }
}
