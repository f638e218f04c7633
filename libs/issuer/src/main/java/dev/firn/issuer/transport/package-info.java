/**
 * What the issuer needs from its host: a {@link dev.firn.issuer.transport.GrantTransport} to reach the operator, and a
 * {@link dev.firn.issuer.transport.Scheduler} to run on.
 *
 * <p>Start at {@link dev.firn.issuer.transport.GrantClient}.
 */
@NullMarked
package dev.firn.issuer.transport;

import org.jspecify.annotations.NullMarked;
