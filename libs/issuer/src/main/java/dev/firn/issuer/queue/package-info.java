/**
 * Keeps callers waiting while their IDs are fetched, and runs the retry loop that fetches them. Only the tasks of one
 * {@link dev.firn.issuer.transport.Scheduler} may use these classes.
 *
 * <p>Start at {@link dev.firn.issuer.queue.RequestQueue}.
 */
@NullMarked
package dev.firn.issuer.queue;

import org.jspecify.annotations.NullMarked;
