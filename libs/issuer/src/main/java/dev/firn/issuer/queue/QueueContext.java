package dev.firn.issuer.queue;

import dev.firn.issuer.transport.GrantClient;
import dev.firn.issuer.transport.GrantTransport;
import dev.firn.issuer.transport.PeerTransport;
import dev.firn.issuer.transport.Scheduler;
import dev.firn.model.Clock;
import java.util.Optional;

/**
 * What all the queues of one holder share.
 *
 * @param peers absent in a holder that may not issue a pool with {@code ordering: Global}
 * @param durations records how long each request for IDs took
 */
public record QueueContext(
        GrantClient operator,
        Optional<PeerTransport> peers,
        Scheduler scheduler,
        Clock clock,
        DurationHistogram durations) {
    public QueueContext(GrantTransport transport, Scheduler scheduler, Clock clock) {
        this(transport, Optional.empty(), scheduler, clock);
    }

    public QueueContext(GrantTransport transport, Optional<PeerTransport> peers, Scheduler scheduler, Clock clock) {
        this(
                new GrantClient(transport, scheduler),
                peers,
                scheduler,
                clock,
                new DurationHistogram(0.000_01, 0.000_1, 0.001, 0.01, 0.1, 1, 5));
    }
}
