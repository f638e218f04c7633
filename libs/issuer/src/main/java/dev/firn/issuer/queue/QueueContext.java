package dev.firn.issuer.queue;

import dev.firn.issuer.transport.GrantClient;
import dev.firn.issuer.transport.GrantTransport;
import dev.firn.issuer.transport.Scheduler;
import dev.firn.model.Clock;

/**
 * What all the queues of one holder share.
 *
 * @param durations records how long each request for IDs took
 */
public record QueueContext(GrantClient operator, Scheduler scheduler, Clock clock, DurationHistogram durations) {
    public QueueContext(GrantTransport transport, Scheduler scheduler, Clock clock) {
        this(
                new GrantClient(transport, scheduler),
                scheduler,
                clock,
                new DurationHistogram(0.000_01, 0.000_1, 0.001, 0.01, 0.1, 1, 5));
    }
}
