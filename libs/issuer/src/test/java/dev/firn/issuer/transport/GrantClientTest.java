package dev.firn.issuer.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.issuer.testing.FakeScheduler;
import dev.firn.issuer.testing.ScriptedTransport;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.testing.Specs;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class GrantClientTest {
    private static final Request LOOKUP = new Request.Lookup("orders");

    private final FakeScheduler scheduler = new FakeScheduler();
    private final ScriptedTransport transport = new ScriptedTransport();
    private final GrantClient client = new GrantClient(transport, scheduler);
    private final List<Reply> replies = new ArrayList<>();

    @Test
    void aLateReplyIsDroppedAfterTheRefusalThatStoodInForIt() {
        client.send(LOOKUP, replies::add);
        scheduler.pass(10_499);
        assertThat(replies).isEmpty();

        scheduler.pass(1);
        transport.answerLatest(new Reply.Found(Specs.ORDERS));
        scheduler.pass(0);

        assertUnavailable("timed out");
    }

    @Test
    void aTransportThatThrowsYieldsARefusalInALaterTask() {
        GrantTransport broken = request -> {
            throw new IllegalStateException("no route");
        };
        new GrantClient(broken, scheduler).send(LOOKUP, replies::add);
        assertThat(replies).isEmpty();

        scheduler.pass(60_000);

        assertUnavailable("no route");
    }

    @Test
    void aBugInTheHandlerOfAReplyReachesTheScheduler() {
        client.send(LOOKUP, reply -> {
            throw new IllegalStateException("bug");
        });
        scheduler.pass(0);

        transport.answerLatest(new Reply.Found(Specs.ORDERS));

        assertThatThrownBy(() -> scheduler.pass(0)).hasMessage("bug");
    }

    @Test
    void aReleaseIsTriedThreeTimes() {
        client.release(new Request.Release(Specs.ORDERS, "token", OptionalInt.empty(), 0), replies::add);

        for (int attempt = 1; attempt <= 3; attempt++) {
            scheduler.pass(100);
            transport.answerLatest(Reason.OperatorUnavailable.because("attempt " + attempt));
        }
        scheduler.pass(60_000);

        assertThat(transport.sent).hasSize(3);
        assertUnavailable("attempt 3");
    }

    private void assertUnavailable(String cause) {
        assertThat(replies).singleElement().asString().contains("OperatorUnavailable", cause);
    }
}
