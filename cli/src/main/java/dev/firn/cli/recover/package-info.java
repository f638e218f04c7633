/**
 * {@code firn start} and {@code firn recover}. They only annotate a resource, and the operator then changes its ledger.
 * Start at {@link dev.firn.cli.recover.RecoverCommand}.
 */
@NullMarked
package dev.firn.cli.recover;

import org.jspecify.annotations.NullMarked;
