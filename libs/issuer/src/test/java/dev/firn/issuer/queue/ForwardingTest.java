package dev.firn.issuer.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.issuer.allocator.IssuerEnvironment;
import dev.firn.issuer.testing.FakeScheduler;
import dev.firn.issuer.testing.MemoryCheckpointStore;
import dev.firn.issuer.testing.ScriptedTransport;
import dev.firn.issuer.transport.PeerTransport;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.LedgerNotice;
import dev.firn.model.protocol.OrderingLeaseNotice;
import dev.firn.model.protocol.Peer;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.Specs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** One gateway replica's queue for a pool with global order. The test plays the operator and the other replica. */
class ForwardingTest implements PeerTransport {
    private static final Peer OTHER = new Peer("10.0.0.2:7410", "for the other");

    private record Forwarded(int count, CompletableFuture<List<DrawResult.Run>> answer) {}

    private final FakeScheduler scheduler = new FakeScheduler();
    private final ScriptedTransport operator = new ScriptedTransport();
    private final List<Forwarded> forwarded = new ArrayList<>();
    private final RequestQueue queue = new RequestQueue(
            new IdAllocator(
                    Specs.ORDERS,
                    new IssuerEnvironment(
                            "boot",
                            scheduler.clock,
                            new Random(1),
                            new Random(2),
                            () -> ClockHealth.unknown("not asked")),
                    new MemoryCheckpointStore()),
            new QueueContext(operator, Optional.of(this), scheduler, scheduler.clock));

    @Override
    public String ownAddress() {
        return "10.0.0.1:7410";
    }

    @Override
    public CompletableFuture<List<DrawResult.Run>> draw(Peer peer, ResourceKey resource, int count) {
        forwarded.add(new Forwarded(count, new CompletableFuture<>()));
        return forwarded.get(forwarded.size() - 1).answer;
    }

    /** The queue begins by learning that the pool is ordered. */
    ForwardingTest() {
        queue.upkeep();
        answer(token -> Reason.GatewayRequired.because("ordered"));
    }

    @Test
    void callersThatComeDuringARoundTripShareTheNext() {
        follow();
        TestCaller first = submit(1);
        TestCaller second = submit(2);
        TestCaller third = submit(3);

        reply(0, 10);
        assertThat(first.outcome).isEqualTo(QueueFixture.run(10, 1));
        assertThat(second.outcome).isNull();
        reply(1, 20);
        assertThat(second.outcome).isEqualTo(QueueFixture.run(20, 2));
        assertThat(third.outcome).isEqualTo(QueueFixture.run(22, 3));
    }

    @Test
    void aHolderThatStopsIsReplacedWithNoRefusal() {
        follow();
        TestCaller caller = submit(1);
        forwarded.get(0).answer.completeExceptionally(new RefusedException(IdAllocator.STOPPING));
        scheduler.pass(200);

        hold(new Range(101, 200));
        assertThat(caller.outcome).isEqualTo(QueueFixture.run(101, 1));
    }

    @Test
    void aPoolsRefusalIsPassedOnAndASilentHolderIsNamed() {
        follow();
        TestCaller refused = submit(1);
        forwarded.get(0).answer.completeExceptionally(new RefusedException(Reason.PoolSpent.because("spent")));
        scheduler.pass(0);
        assertThat(refused.outcome).isEqualTo("PoolSpent");

        TestCaller unanswered = submit(1);
        scheduler.pass(5_001);
        assertThat(unanswered.outcome).isEqualTo("AwaitingOrderingLease");
    }

    @Test
    void aPeerIsServedOnlyWithTheCredentialAndNeverForwardedAgain() {
        hold(new Range(1, 1_000));
        assertThat(submitForPeer("for the other").outcome).isEqualTo("AwaitingOrderingLease");
        assertThat(submitForPeer("for this one").outcome).isEqualTo(QueueFixture.run(1, 1));

        scheduler.pass(OrderingLeaseNotice.VALID_MS);
        TestCaller waiting = submitForPeer("for this one");
        follow();
        assertThat(waiting.outcome).isEqualTo("AwaitingOrderingLease");
        assertThat(forwarded).isEmpty();
    }

    @Test
    @Catches(value = "keeps-ordered-ids-for-later", failure = "without the lease")
    void idsThatWereDrawnForOneRequestGoToNoLaterOne() {
        hold(new Range(1, 10));
        submit(100).gone = true;
        scheduler.pass(OrderingLeaseNotice.VALID_MS);

        assertThat(queue.drawAtOnce(1)).as("without the lease").isNull();
    }

    private void follow() {
        answer(token -> new Reply.Ordered(
                token,
                new OrderingLeaseNotice("theirs", false, Optional.of(OTHER), 0),
                PublicForm.PLAIN,
                new Reply.CheckedIn(LedgerNotice.NONE)));
    }

    private void hold(Range range) {
        OrderingLeaseNotice own = new OrderingLeaseNotice(
                "own", true, Optional.of(new Peer(ownAddress(), "for this one")), range.first() - 1);
        answer(token -> new Reply.Ordered(
                token, own, PublicForm.PLAIN, new RangeGrant("ledger", token, range, 10_000, 0, PublicForm.PLAIN)));
    }

    private void answer(Function<String, Reply> replyForToken) {
        scheduler.pass(0);
        operator.answerLatest(replyForToken.apply(((Request.OfHolder) operator.latest()).token()));
        scheduler.pass(0);
    }

    private void reply(int roundTrip, long firstId) {
        forwarded.get(roundTrip).answer.complete(QueueFixture.run(firstId, forwarded.get(roundTrip).count));
        scheduler.pass(0);
    }

    private TestCaller submit(int count) {
        TestCaller caller = new TestCaller();
        queue.submit(count, caller);
        return caller;
    }

    private TestCaller submitForPeer(String credential) {
        TestCaller caller = new TestCaller();
        queue.submitForPeer(credential, 1, caller);
        return caller;
    }
}
