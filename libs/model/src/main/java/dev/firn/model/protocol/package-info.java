/**
 * The messages between a holder, which is one sidecar, and the operator. Any of them may be lost, late or repeated.
 *
 * <p>Start at {@link dev.firn.model.protocol.Request} and {@link dev.firn.model.protocol.Reply}.
 */
@NullMarked
package dev.firn.model.protocol;

import org.jspecify.annotations.NullMarked;
