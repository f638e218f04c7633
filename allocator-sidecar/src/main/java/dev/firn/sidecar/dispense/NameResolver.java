package dev.firn.sidecar.dispense;

import dev.firn.model.Clock;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;

/** Asks the operator what a name means. Callers share a question, and a no is remembered for a moment. */
public final class NameResolver {
    private static final int MAX_OPEN = 256;
    private static final int MAX_REMEMBERED = 1_024;
    private static final long REMEMBER_MS = 1_000;

    private record No(Refusal refusal, long untilMonotonicMs) {}

    private final GrantClient operator;
    private final Clock clock;
    private final Map<String, Future<Reply>> open = new HashMap<>();
    private final Map<String, No> noes = new HashMap<>();

    public NameResolver(GrantClient operator, Clock clock) {
        this.operator = operator;
        this.clock = clock;
    }

    /** {@link Reply.Found}, or a refusal. */
    Future<Reply> ask(String name) {
        long nowMs = clock.monotonicMs();
        noes.values().removeIf(no -> no.untilMonotonicMs <= nowMs);
        No no = noes.get(name);
        if (no != null) {
            return Future.succeededFuture(no.refusal);
        }
        if (!open.containsKey(name) && (open.size() == MAX_OPEN || noes.size() >= MAX_REMEMBERED)) {
            return Future.succeededFuture(
                    Reason.Overloaded.because("Too many new names are being looked up at once. Retry."));
        }
        // A call never ends in the turn that began it.
        return open.computeIfAbsent(
                name,
                key -> operator.send(new Request.Lookup(name)).andThen((reply, never) -> {
                    open.remove(name);
                    if (reply instanceof Refusal refusal) {
                        noes.put(name, new No(refusal, clock.monotonicMs() + REMEMBER_MS));
                    }
                }));
    }
}
