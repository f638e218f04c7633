/** {@code firn recover}. It only annotates a resource, so the operator stays the ledger's one writer. */
@NullMarked
package dev.firn.cli.recover;

import org.jspecify.annotations.NullMarked;
