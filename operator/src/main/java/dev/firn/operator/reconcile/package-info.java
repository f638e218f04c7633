/**
 * The controllers that keep ledgers in step with their resources, write statuses and write heartbeats. A grant waits
 * for none of them. Start at {@link ResourceReconciler}.
 */
@NullMarked
package dev.firn.operator.reconcile;

import org.jspecify.annotations.NullMarked;
