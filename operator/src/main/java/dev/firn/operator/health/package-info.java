/**
 * The checks behind {@code /healthz}. Each fails only for a fault that a restart can cure, so neither an outage of the
 * API server nor a high load fails one. Start at {@link HeartbeatCheck}.
 */
@NullMarked
package dev.firn.operator.health;

import org.jspecify.annotations.NullMarked;
