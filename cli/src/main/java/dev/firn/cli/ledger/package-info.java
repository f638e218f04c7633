/**
 * {@code firn ledger}, which carries ledgers from one cluster to another. Start at
 * {@link dev.firn.cli.ledger.LedgerCommand}.
 */
@NullMarked
package dev.firn.cli.ledger;

import org.jspecify.annotations.NullMarked;
