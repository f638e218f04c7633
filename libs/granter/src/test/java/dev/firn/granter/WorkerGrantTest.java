package dev.firn.granter;

import static dev.firn.model.testing.Refusals.assertRefused;
import static dev.firn.model.testing.Specs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.Holder;
import dev.firn.granter.store.StoreException;
import dev.firn.granter.store.WorkerLease;
import dev.firn.granter.testing.HookedStore;
import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.granter.testing.TestReplica;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.Window;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.WorkerRange;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.Specs;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerGrantTest {
    private static final long LEASE_MS = GeneratorSettings.DEFAULT.leaseDurationMs();

    private final TestCluster cluster = TestCluster.with(Specs.workers(1));
    private final Holder first = cluster.newHolder();
    private final Holder second = cluster.newHolder();

    @Test
    void podsThatDifferOnlyInUidGetDistinctWorkerIds() {
        cluster.declare(GeneratorSettings.DEFAULT);
        assertThat(Stream.generate(cluster::newPod).limit(50).map(pod -> workerOf(pod.next())))
                .hasSize(50)
                .doesNotHaveDuplicates();
    }

    @Test
    void anIdCarriesTheWorkerIdOfItsPodsLease() {
        cluster.declare(GeneratorSettings.DEFAULT);
        int workerId = workerOf(cluster.newPod().next());
        assertThat(cluster.store.leases(ORDERS))
                .singleElement()
                .satisfies(lease -> assertThat(lease.value().workerId()).isEqualTo(workerId));
    }

    @Test
    void fiveThousandReplacementsOverEightWorkerIdsAllStart() {
        cluster.declare(Specs.workers(8));
        Deque<TestPod> pods = new ArrayDeque<>();
        Set<Long> ids = new HashSet<>();
        for (int i = 0; i < 5_000; i++) {
            if (pods.size() == 8) {
                pods.remove().stop();
            }
            pods.add(cluster.newPod());
            ids.add(pods.getLast().next());
        }
        assertThat(ids).hasSize(5_000);
        assertThat(cluster.store.leases(ORDERS)).hasSize(8);
    }

    @Test
    void aClaimWithdrawnWhileItIsServedLeavesItsWorkerIdFreeAboveEarlierIds() {
        TestPod earlier = cluster.newPod();
        long issued = earlier.next();
        earlier.stop();
        long untilMs = cluster.store.leases(ORDERS).get(0).value().window().ceilingMs();
        cluster.clock.advance(LEASE_MS / 8); // So that the next grant has a ledger write to make first.
        Deque<Runnable> tasks = new ArrayDeque<>();
        TestReplica replica = cluster.newReplica(tasks::add);
        CompletableFuture<Reply> reply = replica.granter.handle(
                first.pod(), new Request.Grant(ORDERS, first.token(), OptionalInt.empty(), 0, 0));
        replica.store.beforeNext(
                HookedStore.Write.UpdateLedger, () -> reply.complete(Reason.Overloaded.because("Hung up.")));
        tasks.remove().run();

        assertThat(cluster.store.leases(ORDERS)).singleElement().satisfies(lease -> {
            assertThat(lease.value().holder()).isEmpty();
            assertThat(lease.value().window().ceilingMs()).isEqualTo(untilMs);
        });
        assertThat(cluster.newPod().next()).isGreaterThan(issued);
    }

    @Test
    void aCacheThatNeverMovesOnGivesNoTakenWorkerIdAndDelaysNoGrant() {
        cluster.declare(Specs.workers(2));
        TestReplica replica = cluster.newReplica();
        replica.store.stopCache(ORDERS);

        List<Reply> replies = IntStream.range(0, 3)
                .mapToObj(i -> replica.granter
                        .handle(
                                new Holder.Pod("shop", "pod", "uid-" + i),
                                new Request.Grant(ORDERS, first.token(), OptionalInt.empty(), 0, 0))
                        .join())
                .toList();

        assertThat(replies.subList(0, 2))
                .map(reply -> ((WorkerGrant) reply).window().workerId())
                .containsExactlyInAnyOrder(0, 1);
        assertRefused(Reason.NoFreeWorker, replies.get(2));
    }

    @Test
    void aClaimThatHasWaitedTooLongIsRefusedAndCostsNoWrite() {
        Deque<Runnable> tasks = new ArrayDeque<>();
        TestReplica replica = cluster.newReplica(tasks::add);
        CompletableFuture<Reply> reply = replica.granter.handle(
                first.pod(), new Request.Grant(ORDERS, first.token(), OptionalInt.empty(), 0, 0));
        cluster.clock.advance(2_001);
        tasks.remove().run();

        assertRefused(Reason.Overloaded, reply.join());
        assertThat(replica.store.writes()).isZero();
    }

    @Test
    void aHundredClaimsOnTwoReplicasFillSixtyFourWorkerIdsAndTheRestAreToldWhy() {
        cluster.declare(Specs.workers(64));
        Deque<Runnable> tasks = new ArrayDeque<>();
        List<TestReplica> replicas = List.of(cluster.newReplica(tasks::add), cluster.newReplica(tasks::add));
        List<CompletableFuture<Reply>> pending = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            Holder holder = cluster.newHolder();
            Request.Grant request = new Request.Grant(ORDERS, holder.token(), OptionalInt.empty(), 0, 0);
            pending.add(replicas.get(i % 2).granter.handle(holder.pod(), request));
        }
        replicas.get(0)
                .store
                .beforeNext(HookedStore.Write.UpdateLease, () -> tasks.remove().run());
        while (!tasks.isEmpty()) {
            tasks.remove().run();
        }

        List<Reply> replies = pending.stream().map(CompletableFuture::join).toList();
        assertThat(replies.stream()
                        .filter(WorkerGrant.class::isInstance)
                        .map(it -> window(it).workerId()))
                .hasSize(64)
                .doesNotHaveDuplicates();
        assertThat(replies.stream().filter(Refusal.class::isInstance))
                .hasSize(36)
                .allSatisfy(it -> assertRefused(Reason.NoFreeWorker, it).contains("spec.workers"));
    }

    @Test
    void disjointWorkerRangesOnEqualClocksYieldDisjointIds() {
        Set<Long> ids = new HashSet<>();
        for (WorkerRange range : List.of(new WorkerRange(0, 511), new WorkerRange(512, 1023))) {
            TestCluster site = TestCluster.with(new GeneratorSettings(
                    Layout.DEFAULT, range, 0, LEASE_MS, ClockSettings.DEFAULT, CommonSettings.DEFAULT));
            Stream.generate(site::newPod).limit(20).forEach(pod -> ids.add(pod.next()));
        }
        assertThat(ids).hasSize(40);
    }

    @Test
    void withEveryWorkerIdTakenAPodWaitsUntilOneIsFreed() {
        TestPod holder = cluster.newPod();
        holder.next();
        TestPod waiting = cluster.newPod();
        assertRefused(Reason.NoFreeWorker, waiting::next);

        long last = holder.next();
        holder.stop();
        cluster.pass(1_000);
        assertThat(waiting.next()).isGreaterThan(last);
    }

    @Test
    void anUnreleasedWorkerIdIsReusedOnlyFromItsCeiling() {
        Window held = grant(first);
        cluster.pass(LEASE_MS - 1);
        assertRefused(Reason.NoFreeWorker, cluster.operator().ask(second, 0));
        cluster.pass(1);
        assertThat(grant(second).floorMs()).isEqualTo(held.ceilingMs());
    }

    @Test
    void anExtensionKeepsTheFloorAndEndsALeaseDurationFromNow() {
        Window held = grant(first);
        cluster.pass(60_000);
        assertThat(grant(first)).isEqualTo(new Window(0, held.floorMs(), cluster.clock.wallMs() + LEASE_MS));
    }

    @Test
    void aShorterLeaseDurationNeverLowersACeiling() {
        Window held = grant(first);
        cluster.declare(Specs.generator(1, 10_000));
        assertThat(grant(first)).isEqualTo(held);
    }

    @ParameterizedTest
    @CsvSource({"-5000, 0", "7, 7", "9000000, 600000"})
    void aReleaseIsClampedToTheWindow(long unusedFromMs, long expectedMs) {
        long floorMs = grant(first).floorMs();
        cluster.operator().release(first, floorMs + unusedFromMs);
        assertThat(lease().holder()).isEmpty();
        assertThat(lease().window().ceilingMs()).isEqualTo(floorMs + expectedMs);
    }

    @Test
    void onlyTheSamePodWithTheSameTokenCanReleaseOrExtend() {
        grant(first);
        WorkerLease held = lease();
        cluster.pass(1_000);
        for (Holder other : List.of(new Holder(second.pod(), first.token()), new Holder(first.pod(), second.token()))) {
            cluster.operator().release(other, 0);
            assertRefused(Reason.NoFreeWorker, cluster.operator().ask(other, 0));
        }
        assertThat(lease()).isEqualTo(held);
    }

    @Test
    void aDeletedLeaseIsGrantedAgainOnlyAboveItsOldHolder() {
        Window held = grant(first);
        cluster.store.deleteLease(ORDERS, 0);
        assertRefused(Reason.NoFreeWorker, cluster.operator().ask(second, 0));
        cluster.pass(LEASE_MS / 10 + 1);
        assertThat(grant(second).floorMs()).isGreaterThanOrEqualTo(held.ceilingMs());
    }

    @Test
    @Catches("reads-ledger-before-lease")
    void aLeaseThatCameAndWentDuringARoundIsAccountedFor() {
        grant(first);
        cluster.store.deleteLease(ORDERS, 0);
        TestPod meanwhile = cluster.newPod();
        TestReplica slow = cluster.newReplica();
        slow.store.beforeNext(HookedStore.Write.CreateLease, () -> {
            cluster.pass(LEASE_MS / 4);
            meanwhile.freeze();
            cluster.pass(LEASE_MS * 9 / 10);
            meanwhile.drain();
            cluster.store.deleteLease(ORDERS, 0);
        });
        slow.ask(second, 0);
        cluster.operator().release(second, 0);
        assertThat(cluster.newPod().take(10_000).count()).isPositive();
    }

    @Test
    void aRestoredCopyOfALeaseIsNotBelieved() {
        grant(first);
        WorkerLease copy = lease();
        cluster.pass(LEASE_MS);
        Window held = grant(second);
        cluster.store.deleteLease(ORDERS, 0);
        cluster.store.createLease(ORDERS, copy);
        cluster.pass(LEASE_MS / 10 + 1);
        assertThat(grant(first).floorMs()).isGreaterThanOrEqualTo(held.ceilingMs());
    }

    @Test
    void aPodCutOffPastItsLeaseRefusesOnceItsWorkerIdHasMovedOn() {
        TestPod cutOff = cluster.newPod();
        cutOff.next();
        cutOff.freeze();
        cluster.pass(LEASE_MS);
        cluster.newPod().take(10_000);
        assertRefused(Reason.GrantExpired, cutOff::next).contains("are leased");
    }

    @Test
    void aWriteInDoubtIsNotServed() {
        cluster.operator().store.beforeNext(HookedStore.Write.UpdateLease, () -> {
            throw new StoreException("timed out", null);
        });
        assertRefused(Reason.StoreUnavailable, cluster.operator().ask(first, 0)).contains("timed out");
    }

    @Test
    void aPodHoldsAtMostThreeWorkerIds() {
        cluster.declare(Specs.workers(8));
        IntStream.range(0, 3).forEach(i -> grant(new Holder(first.pod(), "token-" + i)));
        assertRefused(Reason.TooManyGrants, cluster.operator().ask(first, 0));
    }

    @Test
    void anotherNamespaceMustBeAllowed() {
        Holder guest = new Holder(new Holder.Pod("billing", "web-0", "uid"), first.token());
        assertRefused(Reason.NamespaceNotAllowed, cluster.operator().ask(guest, 0))
                .contains("allowedNamespaces");
        cluster.declare(new GeneratorSettings(
                Layout.DEFAULT,
                new WorkerRange(0, 0),
                0,
                LEASE_MS,
                ClockSettings.DEFAULT,
                new CommonSettings(List.of("billing"), List.of(), EncodingSettings.PLAIN, ClusterShare.WHOLE)));
        assertThat(cluster.operator().ask(guest, 0)).isInstanceOf(WorkerGrant.class);
    }

    private Window grant(Holder holder) {
        return window(cluster.operator().ask(holder, 0));
    }

    private WorkerLease lease() {
        return cluster.store.lease(ORDERS, 0).orElseThrow().value();
    }

    private static Window window(Reply reply) {
        assertThat(reply).isInstanceOf(WorkerGrant.class);
        return ((WorkerGrant) reply).window();
    }

    private static int workerOf(long id) {
        return Layout.DEFAULT.decode(id).orElseThrow().workerId();
    }
}
