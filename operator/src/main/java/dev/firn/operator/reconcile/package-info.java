/** Keeps ledgers in step and statuses true. Grants do not wait for any of it. */
@NullMarked
package dev.firn.operator.reconcile;

import org.jspecify.annotations.NullMarked;
