/**
 * All that a holder of grants does, apart from speaking to callers: it queues requests, fetches grants, issues IDs from
 * them and keeps checkpoints. The sidecar and {@code firn dev} are shells around it, and the simulation runs it too. It
 * needs only the JDK.
 *
 * <p>Start at {@link dev.firn.issuer.AllocatorRegistry}, which leads from a name to its {@link
 * dev.firn.issuer.queue.RequestQueue}.
 */
@NullMarked
package dev.firn.issuer;

import org.jspecify.annotations.NullMarked;
