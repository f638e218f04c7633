/**
 * A Spring Boot service whose code is the same with a sidecar, in the embedded mode and behind a gateway. Start at
 * {@link dev.firn.examples.tickets.TicketController}.
 */
@NullMarked
package dev.firn.examples.tickets;

import org.jspecify.annotations.NullMarked;
