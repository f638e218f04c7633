package dev.firn.granter.testing;

import static dev.firn.model.testing.Specs.ORDERS;

import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerSnapshot;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.LeaderLease;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.store.RecoveryRequest;
import dev.firn.issuer.testing.IssuedIds;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.FakeClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.Executor;

/** One resource, its operator and its pods, on one thread. It fails the test at the first ID that is drawn twice. */
public final class TestCluster {

    public final FakeClock clock = new FakeClock();
    public final MemoryStore store = new MemoryStore();
    public final MemorySources sources = new MemorySources();
    public final List<Ledger> recoveries = new ArrayList<>();

    final HeartbeatPolicy heartbeats;
    final Random random = new Random(1);
    final IssuedIds issued = new IssuedIds();
    final List<TestPod> running = new ArrayList<>();

    private Optional<TestReplica> operator;
    private int holders;
    private int gateways;

    public TestCluster() {
        this(HeartbeatPolicy.CLUSTER);
    }

    public TestCluster(HeartbeatPolicy heartbeats) {
        this.heartbeats = heartbeats;
        this.operator = Optional.of(newReplica());
    }

    public static TestCluster with(Settings settings) {
        TestCluster cluster = new TestCluster();
        cluster.declare(settings);
        return cluster;
    }

    public LedgerSnapshot declare(Settings settings) {
        store.declare(ORDERS, new Declaration.Valid(settings), clock.wallMs());
        return operator().sync();
    }

    public TestReplica operator() {
        return operator.orElseThrow();
    }

    public void stopOperator() {
        operator = Optional.empty();
    }

    /** A new process, which remembers nothing. */
    public void startOperator() {
        operator = Optional.of(newReplica());
    }

    /** A new process in the same pod, which begins with what the last one had seen. */
    public void restartOperator() {
        operator = Optional.of(
                new TestReplica(this, Runnable::run, operator().detector.marks()));
    }

    /** Kubernetes' controller manager has led since before the test, and goes on doing so. */
    public void keepLeader() {
        long acquiredAtMs = clock.wallMs() - Durations.HOUR_MS;
        store.leaders = () -> List.of(new LeaderLease(acquiredAtMs, clock.wallMs(), 15_000));
    }

    /** A further replica, which acts only when the test calls it. */
    public TestReplica newReplica() {
        return newReplica(Runnable::run);
    }

    public TestReplica newReplica(Executor executor) {
        return new TestReplica(this, executor, Map.of());
    }

    /** All pods have one name, as in a StatefulSet. Only their UIDs differ. */
    public Holder newHolder() {
        holders++;
        return new Holder(new Holder.Pod("shop", "web-0", "pod-" + holders), "%032x".formatted(holders));
    }

    public TestPod newPod() {
        return new TestPod(this, newHolder().pod());
    }

    /** Lets time pass, while the operator keeps its heartbeat and pods keep their grants. */
    public void pass(long durationMs) {
        for (long leftMs = durationMs; leftMs > 0; leftMs -= 1_000) {
            clock.advance(Math.min(leftMs, 1_000));
            operator.ifPresent(TestReplica::sync);
            running.forEach(pod -> pod.exchange(0));
        }
    }

    public Ledger ledger() {
        return store.ledger(ORDERS).orElseThrow().value();
    }

    public MemoryStore.Snapshot snapshot() {
        return store.snapshot(ORDERS);
    }

    /** An etcd restore, which the operator does not outlive. */
    public void restore(MemoryStore.Snapshot snapshot) {
        store.restore(snapshot, true);
        startOperator();
    }

    /** As {@code firn recover} does. */
    public LedgerSnapshot recover(OptionalLong floor) {
        String uid = store.ledger(ORDERS).orElseThrow().uid();
        store.requestRecovery(ORDERS, new RecoveryRequest(uid, clock.wallMs(), floor));
        return operator().sync();
    }

    /** As {@code firn start} does. */
    public LedgerSnapshot start(OptionalLong above) {
        store.confirmStart(ORDERS, above);
        return operator().sync();
    }

    /** A new pod draws one ID, and stops. */
    public long drawOnce() {
        TestPod pod = newPod();
        long id = pod.next();
        pod.stop();
        return id;
    }

    /** The reply to a new holder that wants one ID. */
    public Reply ask() {
        return operator().ask(newHolder(), 1);
    }

    Reply send(Holder.Pod pod, Request.OfHolder request) {
        return operator.map(replica -> replica.granter.handle(pod, request).join())
                .orElseGet(() -> Reason.OperatorUnavailable.because("The operator is down."));
    }

    /** Starts a gateway replica, which learns that the pool is ordered and then asks for the lease. */
    public TestPod newGateway() {
        TestPod pod = newPod();
        String address = "10.0.0.%d:7410".formatted(++gateways);
        pod.allocator().allowGlobalOrder(() -> address);
        pod.exchange(0);
        pod.exchange(0);
        return pod;
    }
}
