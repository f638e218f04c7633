/**
 * Implements the granter's storage interfaces on the Kubernetes API, with uncached reads and with writes that are sent
 * once. Start at {@link KubernetesStore}.
 */
@NullMarked
package dev.firn.operator.kubernetes;

import org.jspecify.annotations.NullMarked;
