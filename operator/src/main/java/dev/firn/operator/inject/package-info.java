/**
 * The admission webhook that sets up annotated pods, with a sidecar or for the embedded mode. It allocates nothing,
 * because a pod has no UID yet. Start at {@link PodInjector}.
 */
@NullMarked
package dev.firn.operator.inject;

import org.jspecify.annotations.NullMarked;
