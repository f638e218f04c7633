/**
 * Runs the issuer in a pod: it reads the settings, opens the sockets and ports, and reaches the operator over HTTPS.
 *
 * <p>Start at {@link dev.firn.sidecar.IdServer}, which a sidecar and a gateway extend.
 */
@NullMarked
package dev.firn.sidecar;

import org.jspecify.annotations.NullMarked;
