/**
 * Turns one resource's grants into IDs, in memory, and saves a checkpoint ahead of every ID that it issues. Nothing
 * here waits or talks to the operator.
 *
 * <p>Start at {@link dev.firn.issuer.allocator.IdAllocator}.
 */
@NullMarked
package dev.firn.issuer.allocator;

import org.jspecify.annotations.NullMarked;
