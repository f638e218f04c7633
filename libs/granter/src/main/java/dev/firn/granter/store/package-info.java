/**
 * The state that outlives processes, as plain values, and the interfaces through which it is read and written. The
 * operator implements those over Kubernetes, and {@code firn dev} over files.
 *
 * <p>Start at {@link dev.firn.granter.store.Ledger}, and then read {@link dev.firn.granter.store.Store}.
 */
@NullMarked
package dev.firn.granter.store;

import org.jspecify.annotations.NullMarked;
