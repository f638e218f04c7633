/**
 * Keeps each ledger in step with its resource, notices when it has lost history, and recovers it.
 *
 * <p>A ledger loses history when etcd is restored, or when it is deleted or re-created from a backup. It may then show
 * less than was granted. Such a ledger is "in doubt": it has a {@link dev.firn.granter.store.Ledger.RecoveryCause}, and
 * grants nothing until {@link dev.firn.granter.ledger.LedgerRecovery} has moved it above all that the lost history can
 * have granted.
 *
 * <p>Start at {@link dev.firn.granter.ledger.LedgerManager}.
 */
@NullMarked
package dev.firn.granter.ledger;

import org.jspecify.annotations.NullMarked;
