/**
 * Reads what the webhook gives a holder's container: its variables, the operator's CA and the pod's token.
 *
 * <p>Start at {@link dev.firn.issuer.pod.HolderVariables}.
 */
@NullMarked
package dev.firn.issuer.pod;

import org.jspecify.annotations.NullMarked;
