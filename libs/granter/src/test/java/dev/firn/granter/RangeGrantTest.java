package dev.firn.granter;

import static dev.firn.model.testing.Refusals.assertRefused;
import static dev.firn.model.testing.Specs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.Holder;
import dev.firn.granter.testing.HookedStore;
import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.granter.testing.TestReplica;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.testing.Specs;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RangeGrantTest {
    private final TestCluster cluster = new TestCluster();
    private final Holder holder = cluster.newHolder();

    @Test
    void rangesBeginAtTheStartAndFollowEachOther() {
        cluster.declare(Specs.poolFrom(500));
        assertThat(List.of(grant(1), grant(1))).containsExactly(new Range(500, 1_499), new Range(1_500, 2_499));
    }

    @Test
    void requestsThatWaitTogetherShareOneWrite() {
        cluster.declare(Specs.poolFrom(1));
        Deque<Runnable> tasks = new ArrayDeque<>();
        TestReplica replica = cluster.newReplica(tasks::add);
        Request.Grant request = new Request.Grant(ORDERS, holder.token(), OptionalInt.empty(), 1, 0);
        List<CompletableFuture<Reply>> replies = Stream.generate(() -> replica.granter.handle(holder.pod(), request))
                .limit(20)
                .toList();
        tasks.remove().run();
        assertThat(replies.stream().map(reply -> ((RangeGrant) reply.join()).range()))
                .doesNotHaveDuplicates();
        assertThat(replica.store.writes()).isEqualTo(1);
    }

    @Test
    void theLoserOfARaceIsServedAboveTheWinner() {
        cluster.declare(Specs.poolFrom(1));
        cluster.operator()
                .store
                .beforeNext(
                        HookedStore.Write.UpdateLedger,
                        () -> cluster.newReplica().ask(holder, 1));
        assertThat(grant(1).first()).isEqualTo(1_001);
    }

    @Test
    void aRunawayClientGetsAnHoursWorthAndThenOnlyTheRate() {
        cluster.declare(Specs.pool(1, Long.MAX_VALUE, 100));
        cluster.pass(2 * Durations.HOUR_MS);
        assertThat(grant(Long.MAX_VALUE).size()).isEqualTo(360_000);
        cluster.operator().ask(holder, Long.MAX_VALUE); // What the last heartbeats earned.
        assertRefused(Reason.RateLimited, cluster.operator().ask(holder, 1)).contains("spec.maxRate");
        cluster.pass(3_000);
        assertThat(grant(Long.MAX_VALUE).size()).isEqualTo(300);
    }

    @Test
    void aPoolWithoutAStartBeginsAtTheDate() {
        cluster.declare(PoolSettings.DEFAULT);
        long secondsIn2026 = 365 * 86_400;
        assertThat(cluster.newPod().next()).isEqualTo((secondsIn2026 + 10) * 1_000_000 + 1);
    }

    @Test
    void aPoolEndingAtTheLargestLongIssuesItAndThenRefuses() {
        cluster.declare(Specs.poolFrom(Long.MAX_VALUE - 99));
        TestPod pod = cluster.newPod();
        assertThat(pod.take(100).last()).isEqualTo(Long.MAX_VALUE);
        assertRefused(Reason.PoolSpent, pod::next).contains("spec.max");
        pod.restart();
        assertRefused(Reason.PoolSpent, pod::next);
    }

    @Test
    void aSpentPoolGoesOnOnceItsMaxIsRaised() {
        cluster.declare(Specs.pool(1, 10, 100));
        assertThat(grant(50)).isEqualTo(new Range(1, 10));
        assertRefused(Reason.PoolSpent, cluster.operator().ask(holder, 1));
        cluster.declare(Specs.pool(1, 20, 100));
        assertThat(grant(1).first()).isEqualTo(11);
    }

    @Test
    void aBufferTakesOnlyASmallShareOfWhatIsLeft() {
        cluster.declare(Specs.pool(1, 3_200, 100));
        assertThat(grant(1).size()).isEqualTo(100);
    }

    @Test
    void raisingTheStartSkipsAheadAndLoweringItDoesNothing() {
        cluster.declare(Specs.poolFrom(1));
        grant(1);
        cluster.declare(Specs.poolFrom(1_000_000_000));
        Range raised = grant(1);
        cluster.declare(Specs.poolFrom(1));
        assertThat(raised.first()).isEqualTo(1_000_000_000);
        assertThat(grant(1).first()).isEqualTo(raised.last() + 1);
    }

    private Range grant(long needed) {
        Reply reply = cluster.operator().ask(holder, needed);
        assertThat(reply).isInstanceOf(RangeGrant.class);
        return ((RangeGrant) reply).range();
    }
}
