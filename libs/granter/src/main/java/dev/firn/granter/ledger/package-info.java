/** Keeps each ledger in step with its resource, and notices and repairs lost history. */
@NullMarked
package dev.firn.granter.ledger;

import org.jspecify.annotations.NullMarked;
