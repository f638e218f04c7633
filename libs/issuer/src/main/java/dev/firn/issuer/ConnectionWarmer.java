package dev.firn.issuer;

import dev.firn.issuer.queue.QueueContext;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.issuer.transport.PendingCalls;
import dev.firn.model.protocol.Request;
import java.util.Collection;

/**
 * Keeps a connection to the operator open for each workerId while the pod terminates. If the application uses its whole
 * grace period, the kubelet leaves the sidecar 2 seconds, which on a busy node is too little for a TLS handshake. Over
 * an open connection a release is one write, and the operator completes it even if the sidecar is then killed.
 *
 * <p>It only looks names up, which changes nothing. So it is safe for any pod to start it.
 */
final class ConnectionWarmer {
    private static final long MAX_KEEP_MS = 3_600_000;
    private static final int MAX_CONNECTIONS = 8;

    /** How long a stop waits for its lookups, since a release would otherwise open another connection. */
    private static final long IN_FLIGHT_GRACE_MS = 1_000;

    private final QueueContext context;
    private final PendingCalls inFlight = new PendingCalls();
    private long keepUntilMonotonicMs = Long.MIN_VALUE;

    ConnectionWarmer(QueueContext context) {
        this.context = context;
    }

    void start() {
        keepUntilMonotonicMs = context.clock().monotonicMs() + MAX_KEEP_MS;
    }

    /** Uses each connection. Call it once a second, which is sooner than an idle connection closes. */
    void upkeep(Collection<RequestQueue> queues) {
        if (context.clock().monotonicMs() < keepUntilMonotonicMs && inFlight.isEmpty()) {
            queues.stream()
                    .filter(queue -> queue.layout().isPresent())
                    .limit(MAX_CONNECTIONS)
                    .forEach(this::lookUp);
        }
    }

    /** Runs the task when the connections are free for releases. */
    void stop(Runnable onStopped) {
        keepUntilMonotonicMs = Long.MIN_VALUE;
        inFlight.awaitNone(context.scheduler(), IN_FLIGHT_GRACE_MS, onStopped);
    }

    private void lookUp(RequestQueue generator) {
        inFlight.begin();
        context.operator().send(new Request.Lookup(generator.status().resource().name()), reply -> inFlight.end());
    }
}
