/**
 * Firn's Java client, which prefetches IDs from an {@code IdSource}. Start at {@link dev.firn.client.Firn}.
 *
 * <p>Inside, a draw goes from an {@code IdSequence} to its {@code RunCursor}, with no lock. When the cursor is used up,
 * the {@code IdBuffer} gives the sequence the next run from its {@code RunQueue}. A {@code RefillTask} keeps that queue
 * filled from a {@code BatchFetcher}.
 */
@NullMarked
package dev.firn.client;

import org.jspecify.annotations.NullMarked;
