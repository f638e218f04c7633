package dev.firn.issuer.queue;

import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.issuer.allocator.IssuerEnvironment;
import dev.firn.issuer.testing.FakeScheduler;
import dev.firn.issuer.testing.MemoryCheckpointStore;
import dev.firn.issuer.testing.ScriptedTransport;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.LedgerNotice;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.Window;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.testing.Specs;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/** A queue on a clock that the test moves, with an operator that answers when the test says so. */
abstract class QueueFixture {
    final FakeScheduler scheduler = new FakeScheduler();
    final ScriptedTransport operator = new ScriptedTransport();
    final RequestQueue queue = new RequestQueue(
            new IdAllocator(
                    Specs.ORDERS,
                    new IssuerEnvironment(
                            "boot",
                            scheduler.clock,
                            new Random(1),
                            new Random(2),
                            () -> ClockHealth.unknown("not asked")),
                    new MemoryCheckpointStore()),
            new QueueContext(operator, scheduler, scheduler.clock));
    private long counter;
    private long floor;

    TestCaller submit(int count) {
        TestCaller caller = new TestCaller();
        queue.submit(count, caller);
        return caller;
    }

    /** Answers the open request with the pool's next 10 IDs. */
    void grant() {
        grant(10);
    }

    void grant(int size) {
        Range range = new Range(counter + 1, counter + size);
        counter += size;
        answer(token ->
                new RangeGrant("ledger", token, range, 600_000, 0, PublicForm.PLAIN, new LedgerNotice(floor, "")));
    }

    void grantWorkerId(Layout layout) {
        long nowMs = scheduler.clock.wallMs();
        answer(token -> new WorkerGrant(
                "ledger",
                token,
                new Window(0, nowMs, nowMs + 600_000),
                layout,
                ClockSettings.DEFAULT,
                600_000,
                nowMs,
                PublicForm.PLAIN));
    }

    void raiseStart(long start) {
        counter = start - 1;
        floor = start - 1;
    }

    void answer(Function<String, Reply> replyForToken) {
        scheduler.pass(0);
        operator.answerLatest(replyForToken.apply(((Request.OfHolder) operator.latest()).token()));
        scheduler.pass(0);
    }

    static List<DrawResult.Run> run(long first, int count) {
        return List.of(new DrawResult.Run(first, count, 1));
    }
}
