package dev.firn.sidecar.dispense;

import dev.firn.model.Clock;
import dev.firn.model.protocol.Request;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a connection to the operator open for each workerId while the pod terminates. If the application uses its whole
 * grace period, the kubelet leaves the sidecar 2 seconds, which on a busy node is too little for a TLS handshake. Over
 * an open connection a release is one write, and the operator completes it even if the sidecar is then killed.
 *
 * <p>It only looks names up, which changes nothing. So it is safe for any pod to start it.
 */
public final class ConnectionWarmer {
    private static final long MAX_KEEP_MS = 3_600_000;
    private static final int MAX_CONNECTIONS = 8;

    /** How long a stop waits for its lookups, since a release would otherwise open another connection. */
    private static final long IN_FLIGHT_GRACE_MS = 1_000;

    private final GrantClient operator;
    private final Clock clock;
    private long keepUntilMonotonicMs = Long.MIN_VALUE;
    private Future<?> inFlight = Future.succeededFuture();

    public ConnectionWarmer(GrantClient operator, Clock clock) {
        this.operator = operator;
        this.clock = clock;
    }

    public void keepOpen() {
        keepUntilMonotonicMs = clock.monotonicMs() + MAX_KEEP_MS;
    }

    /** Call it once a second, which is sooner than an idle connection closes. */
    public void upkeep(Collection<RequestQueue> queues) {
        if (clock.monotonicMs() < keepUntilMonotonicMs && inFlight.isComplete()) {
            inFlight = Future.join(queues.stream()
                    .filter(queue -> queue.layout().isPresent())
                    .limit(MAX_CONNECTIONS)
                    .map(generator -> operator.send(
                            new Request.Lookup(generator.status().resource().name())))
                    .toList());
        }
    }

    /** Completes when the connections are free for releases. */
    public Future<?> stop() {
        keepUntilMonotonicMs = Long.MIN_VALUE;
        return inFlight.timeout(IN_FLIGHT_GRACE_MS, TimeUnit.MILLISECONDS).otherwiseEmpty();
    }
}
