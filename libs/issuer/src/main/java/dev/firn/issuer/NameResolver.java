package dev.firn.issuer;

import dev.firn.issuer.transport.GrantClient;
import dev.firn.model.Clock;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Asks the operator which resource a name means. Callers that ask for one name share a request, and a refusal is
 * remembered for a second, so that a misspelt name in a busy application does not flood the operator.
 */
final class NameResolver {
    private static final int MAX_PENDING_NAMES = 256;
    private static final int MAX_CACHED_REFUSALS = 1_024;
    private static final long REFUSAL_LIFETIME_MS = 1_000;

    private record CachedRefusal(Refusal refusal, long untilMonotonicMs) {}

    private final GrantClient operator;
    private final Clock clock;
    private final Map<String, List<Consumer<Reply>>> pending = new HashMap<>();
    private final Map<String, CachedRefusal> refusals = new HashMap<>();

    NameResolver(GrantClient operator, Clock clock) {
        this.operator = operator;
        this.clock = clock;
    }

    /** {@code onReply} gets a {@link Reply.Found} or a refusal. */
    void resolve(String name, Consumer<Reply> onReply) {
        long nowMs = clock.monotonicMs();
        refusals.values().removeIf(cached -> cached.untilMonotonicMs <= nowMs);
        CachedRefusal cached = refusals.get(name);
        List<Consumer<Reply>> waiting = pending.get(name);
        if (cached != null) {
            onReply.accept(cached.refusal);
        } else if (waiting != null) {
            waiting.add(onReply);
        } else if (pending.size() == MAX_PENDING_NAMES || refusals.size() >= MAX_CACHED_REFUSALS) {
            onReply.accept(Reason.Overloaded.because("Too many new names are being looked up at once. Retry."));
        } else {
            lookUp(name, new ArrayList<>(List.of(onReply)));
        }
    }

    private void lookUp(String name, List<Consumer<Reply>> waiting) {
        pending.put(name, waiting);
        operator.send(new Request.Lookup(name), reply -> {
            pending.remove(name);
            if (reply instanceof Refusal refusal) {
                refusals.put(name, new CachedRefusal(refusal, clock.monotonicMs() + REFUSAL_LIFETIME_MS));
            }
            waiting.forEach(caller -> caller.accept(reply));
        });
    }
}
