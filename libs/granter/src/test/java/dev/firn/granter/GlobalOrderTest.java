package dev.firn.granter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.granter.store.Holder;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.store.OrderingLease;
import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.issuer.allocator.AllocatorStatus;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.model.protocol.OrderingLeaseNotice;
import dev.firn.model.protocol.Peer;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WireFormat;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.Ordering;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.Specs;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class GlobalOrderTest {
    private static final PoolSettings ORDERED = Specs.poolFrom(1).withOrdering(Ordering.Global);

    private final TestCluster cluster = TestCluster.with(ORDERED);

    @Test
    void theFirstGatewayIssuesAtOnceAndTheSecondIsSentToIt() {
        TestPod first = cluster.newGateway();
        assertThat(first.next()).isEqualTo(1);

        TestPod second = cluster.newGateway();
        cluster.pass(Durations.MINUTE_MS);
        Peer peer = ((DrawResult.Forward) second.draw(1)).peer();
        assertThat(peer.address()).isEqualTo("10.0.0.1:7410");
        assertThat(first.allocator().isPeerCredential(peer.credential())).isTrue();
        assertThat(first.allocator().isPeerCredential("")).isFalse();
        assertThat(second.allocator().isPeerCredential(peer.credential())).isFalse();
        assertThat(first.next()).as("renewals skip no ID").isEqualTo(2);
    }

    @Test
    void aSidecarIsToldToUseAGateway() {
        Refusal refusal = (Refusal) cluster.ask();
        assertThat(refusal.reason()).isEqualTo("GatewayRequired");
        assertThat(refusal.detail()).contains("firn-gateway", "firn.dev/ids");
        assertThat(cluster.ledger().frozen()).isFalse();
    }

    @Test
    void aCleanStopHandsOverAtTheNextQuestionAndACrashWithinTheLease() {
        TestPod first = cluster.newGateway();
        TestPod second = cluster.newGateway();
        TestPod third = cluster.newGateway();
        long last = first.next();

        first.stop();
        cluster.pass(OrderingLeaseNotice.POLL_MS);
        assertThat(((DrawResult.Run) second.draw(1)).first()).isGreaterThan(last);

        second.freeze();
        cluster.pass(OrderingLeaseNotice.VALID_MS);
        assertThat(second.draw(1)).isInstanceOf(DrawResult.Wait.class);
        assertThat(third.draw(1)).isInstanceOf(DrawResult.Forward.class);
        cluster.pass(OrderingLeaseNotice.DURATION_MS - OrderingLeaseNotice.VALID_MS);
        assertThat(third.draw(1)).isInstanceOf(DrawResult.Run.class);
    }

    @Test
    @Catches(value = "keeps-ordering-lease-after-recovery", failure = "two issuers")
    @Catches(value = "takes-unknown-ordering-lease", failure = "two issuers")
    void afterARestoreNoGatewayIssuesUntilAnyLostLeaseHasEnded() {
        cluster.newGateway().stop();
        MemoryStore.Snapshot released = cluster.snapshot();
        TestPod holder = cluster.newGateway();
        cluster.pass(3 * Durations.MINUTE_MS);
        holder.freeze();

        cluster.restore(released);
        TestPod newcomer = cluster.newGateway();
        assertThat(holder.draw(1)).isInstanceOf(DrawResult.Run.class);
        assertThat(newcomer.allocator().status().orderingRole())
                .as("two issuers")
                .contains(AllocatorStatus.OrderingRole.Waiting);
        cluster.pass(OrderingLeaseNotice.DURATION_MS);
        assertThat(newcomer.allocator().status().orderingRole()).contains(AllocatorStatus.OrderingRole.Issuing);
        assertThat(holder.draw(1)).isInstanceOf(DrawResult.Wait.class);
    }

    @Test
    @Catches(value = "counts-lease-from-reply", failure = "a late reply")
    void aRenewalThatArrivesLateIsAlreadyOver() {
        TestPod holder = cluster.newGateway();
        holder.freeze();
        cluster.pass(OrderingLeaseNotice.RENEW_MS);
        IdAllocator.Exchange renewal = holder.allocator().poll(0).orElseThrow();
        Reply reply = holder.send(renewal.request());

        cluster.pass(OrderingLeaseNotice.VALID_MS);
        holder.allocator().accept(renewal, reply);
        assertThat(holder.draw(1)).as("a late reply").isInstanceOf(DrawResult.Wait.class);
    }

    @Test
    @Catches(value = "trusts-lease-past-moved-counter", failure = "an old range")
    void aHolderThatMissedASpellOfPerHolderOrderingDropsItsRanges() {
        TestPod holder = cluster.newGateway();
        holder.freeze();
        cluster.declare(ORDERED.withOrdering(Ordering.PerHolder));
        long meanwhile = cluster.drawOnce();
        cluster.declare(ORDERED);

        cluster.pass(OrderingLeaseNotice.DURATION_MS);
        holder.exchange(0);
        assertThat(holder.next()).as("an old range").isGreaterThan(meanwhile);
    }

    @Test
    void backToPerHolderEveryGatewayIssuesItself() {
        TestPod first = cluster.newGateway();
        TestPod second = cluster.newGateway();
        cluster.declare(ORDERED.withOrdering(Ordering.PerHolder));
        cluster.pass(OrderingLeaseNotice.RENEW_MS);

        assertThat(List.of(first, second))
                .allMatch(pod -> !pod.allocator().isGloballyOrdered() && pod.draw(1) instanceof DrawResult.Run);
    }

    @Test
    void aSpentPoolKeepsItsHolderAndSaysWhy() {
        cluster.declare(Specs.pool(1, 2, 100).withOrdering(Ordering.Global));
        TestPod holder = cluster.newGateway();
        assertThat(holder.list(2)).containsExactly(1L, 2L);
        cluster.pass(Durations.MINUTE_MS);

        assertThat(((DrawResult.Refused) holder.draw(1)).refusal().reason()).isEqualTo("PoolSpent");
        assertThat(holder.allocator().status().orderingRole()).contains(AllocatorStatus.OrderingRole.Issuing);
    }

    @Test
    void severalClustersAreRefusedByField() {
        assertThatThrownBy(() -> Specs.in(new ClusterShare(0, 2, false), ORDERED))
                .hasMessageStartingWith("spec.ordering")
                .hasMessageContaining("cluster.count");
    }

    @Test
    void theLeaseIsStoredAsOneAnnotation() {
        String held =
                "address=[fd00::1]:7410;counter=2000;floor=1000;namespace=shop;pod=gateway-1;renewal=00ff;token=ab;uid=u-1";
        for (String text : List.of(held, "address=;counter=0;floor=0;renewal=0100")) {
            Map<String, String> annotations = Map.of("firn.dev/ordering-lease", text);
            assertThat(LedgerNotes.fromAnnotations(annotations).toAnnotations()).isEqualTo(annotations);
        }
        assertThat(LedgerNotes.fromAnnotations(Map.of("firn.dev/ordering-lease", held))
                        .orderingLease())
                .contains(new OrderingLease(
                        "00ff",
                        Optional.of(new Holder(new Holder.Pod("shop", "gateway-1", "u-1"), "ab")),
                        "[fd00::1]:7410",
                        1_000,
                        2_000));
    }

    @Test
    void theOperatorTakesOnlyAnIpAddressAndAPortForAPeer() {
        Request.Grant grant = new Request.Grant(Specs.ORDERS, "0".repeat(32), OptionalInt.empty(), 1, 2);
        for (String address : List.of("", "db.shop:5432", "10.0.0.1:7410/path", "10.0.0.1:7410;floor=0")) {
            assertThatThrownBy(() -> WireFormat.readRequest(
                            WireFormat.write(new Request.OrderedGrant(grant, true, address, ""))))
                    .hasMessageStartingWith("address");
        }
        Request valid = new Request.OrderedGrant(grant, false, "[fd00::1]:7410#" + "a".repeat(64), "00ff");
        assertThat(WireFormat.readRequest(WireFormat.write(valid))).isEqualTo(valid);
    }
}
