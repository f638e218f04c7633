package dev.firn.simulation.scenario;

import static dev.firn.model.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.testing.Specs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class RangeBufferTest {
    private final TestCluster cluster = TestCluster.with(Specs.poolFrom(1));
    private final TestPod pod = cluster.newPod();
    private final IdAllocator allocator = pod.allocator();

    @Test
    void theNextRangeIsFetchedWhenATenthIsUsedAndABatchMaySpanBoth() {
        pod.take(99);
        assertThat(allocator.poll(0)).isEmpty();
        pod.take(1);
        pod.exchange(0);
        cluster.stopOperator();
        assertThat(pod.take(1_500).last()).isEqualTo(1_600);
    }

    @Test
    void aThousandCallersOnATinyStepAndASlowStoreSeeNoErrorAndTheStepGrows() {
        cluster.declare(new PoolSettings(
                OptionalLong.of(1),
                Long.MAX_VALUE,
                1_000_000,
                10,
                100_000,
                600_000,
                0,
                Optional.empty(),
                CommonSettings.DEFAULT));
        List<Long> sizes = new ArrayList<>();
        for (int round = 0; round < 200; round++) {
            int waiting = 1_000;
            while (waiting > 0) {
                DrawResult draw = pod.draw(waiting);
                assertThat(draw).isNotInstanceOf(DrawResult.Refused.class);
                waiting -= draw instanceof DrawResult.Run run ? run.count() : 0;
                allocator.poll(waiting).ifPresent(exchange -> {
                    cluster.clock.advance(50);
                    RangeGrant grant = (RangeGrant) pod.send(exchange.request());
                    sizes.add(grant.range().size());
                    allocator.accept(exchange, grant);
                });
            }
        }
        assertThat(sizes).startsWith(1_000L, 8_000L, 64_000L, 100_000L);
    }

    @Test
    void callersWaitForASlowFetchAndAreRefusedOnceTheOperatorStaysDown() {
        IdAllocator.Exchange slow = allocator.poll(1).orElseThrow();
        cluster.clock.advance(3_000);
        assertThat(pod.draw(1)).isInstanceOf(DrawResult.Wait.class);
        allocator.accept(slow, pod.send(slow.request()));
        assertThat(pod.next()).isEqualTo(1);

        cluster.stopOperator();
        long sinceMs = cluster.clock.wallMs();
        assertRefused(Reason.OperatorUnavailable, () -> pod.take(1_000));
        assertThat(cluster.clock.wallMs() - sinceMs).isBetween(2_000L, 5_000L);
    }

    @Test
    void aLateOrRepeatedRangeIsDroppedSoThatIdsStillRise() {
        IdAllocator.Exchange timedOut = allocator.poll(1).orElseThrow();
        Reply late = pod.send(timedOut.request());
        allocator.accept(timedOut, Reason.OperatorUnavailable.because("timed out"));
        assertThat(pod.next()).isEqualTo(1_001);

        allocator.accept(timedOut, late);
        allocator.accept(timedOut, late);
        assertThat(pod.take(1_000).first()).isEqualTo(2_001);
    }

    @Test
    void aRangeFromARewoundCounterIsRejectedWithItsRemedy() {
        MemoryStore.Snapshot tooYoungToNotice = cluster.snapshot();
        pod.take(1_000);
        cluster.restore(tooYoungToNotice);
        IdAllocator.Exchange exchange = allocator.poll(1).orElseThrow();
        Request.Grant withoutReceipt = ((Request.Grant) exchange.request()).with("");
        allocator.accept(exchange, pod.send(withoutReceipt));
        assertRefused(Reason.GrantRejected, pod::next).contains("counter went back", "spec.start");
        assertThat(allocator.status().problem()).isPresent();
    }

    @Test
    void retriesBackOffUpToFiveSeconds() {
        cluster.stopOperator();
        List<Long> waitsMs = new ArrayList<>();
        for (int attempt = 0; attempt < 12; attempt++) {
            pod.exchange(1);
            assertThat(allocator.poll(1)).isEmpty();
            waitsMs.add(allocator.retryInMs());
            cluster.clock.advance(allocator.retryInMs());
        }
        assertThat(waitsMs.get(0)).isBetween(50L, 100L);
        assertThat(waitsMs.get(11)).isBetween(2_500L, 5_000L);
    }
}
