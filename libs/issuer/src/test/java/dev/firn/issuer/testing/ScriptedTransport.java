package dev.firn.issuer.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.issuer.transport.GrantTransport;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Holds each request until the test answers it. */
public final class ScriptedTransport implements GrantTransport {
    public final List<Request> sent = new ArrayList<>();
    private final List<CompletableFuture<Reply>> replies = new ArrayList<>();

    @Override
    public CompletableFuture<Reply> send(Request request) {
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        sent.add(request);
        replies.add(reply);
        return reply;
    }

    public Request latest() {
        return sent.get(sent.size() - 1);
    }

    public void answerLatest(Reply reply) {
        assertThat(replies.get(replies.size() - 1).complete(reply))
                .as("a request was waiting")
                .isTrue();
    }
}
